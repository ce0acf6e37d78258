package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import dev.grainline.sql.SqlType;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is known of a column beside how it adds up.
 *
 * @param origins the source columns whose amounts it holds
 * @param isVerbatim whether it is a source's column, with its values as they came
 * @param isDated whether it is computed from {@code ds}
 * @param isInferred whether no YAML names it as a column of its relation
 * @param voucher why the user says that it adds
 */
record Traits(
    Optional<SqlType> type,
    Set<Origin> origins,
    boolean isVerbatim,
    boolean isDated,
    boolean isInferred,
    Optional<String> voucher) {
  static final Traits NONE =
      new Traits(Optional.empty(), Set.of(), false, false, false, Optional.empty());

  private static final int MOST_ORIGINS = 32;

  /** A source's column, in the rows that are in all of some slices. */
  record Origin(String source, String column, Set<Slice> among) {
    boolean meets(Origin other) {
      return source.equals(other.source)
          && column.equals(other.column)
          && among.stream().noneMatch(own -> other.among.stream().anyMatch(own::excludes));
    }

    Origin named(String name) {
      return new Origin(source, name, among);
    }
  }

  /** Those of a column of a source. The empty name stands for its rows. */
  static Traits ofSource(String source, String column) {
    return new Traits(
        Optional.empty(),
        Set.of(new Origin(source, column, Set.of())),
        !column.isEmpty(),
        false,
        false,
        Optional.empty());
  }

  Traits typed(Optional<SqlType> now) {
    return new Traits(now, origins, isVerbatim, isDated, isInferred, voucher);
  }

  Traits dated(boolean now) {
    return new Traits(type, origins, isVerbatim, now, isInferred, voucher);
  }

  Traits inferred(boolean now) {
    return new Traits(type, origins, isVerbatim, isDated, now, voucher);
  }

  Traits vouched(String reason) {
    return new Traits(type, origins, isVerbatim, isDated, isInferred, Optional.of(reason));
  }

  Traits from(Stream<Origin> all) {
    Set<Origin> now = all.collect(Collectors.toSet());
    if (now.size() > MOST_ORIGINS) {
      now =
          now.stream()
              .map(each -> new Origin(each.source, each.column, Set.of()))
              .collect(Collectors.toSet());
    }
    return new Traits(type, now, isVerbatim, isDated, isInferred, voucher);
  }

  /** Those of a number that is computed from it. */
  Traits derived() {
    return new Traits(Optional.empty(), origins, false, false, false, Optional.empty());
  }

  /** Those of one of the columns that are not known by name. */
  Traits named(String name) {
    return origins.isEmpty()
        ? inferred(true)
        : from(origins.stream()
                .map(each -> each.named(each.column.replace(ColumnSets.OTHERS, name))))
            .inferred(true);
  }

  /**
   * In a slice of a verbatim column, which says which rows it holds only if both are of one source.
   */
  Traits among(Slice slice, Traits tested) {
    Origin column = tested.origins.iterator().next();
    // A model may give ds another meaning, such as the month.
    if (column.column.equals(TimeSql.DS)) {
      return this;
    }
    return from(
        origins.stream()
            .map(
                each -> {
                  Set<Slice> all = new HashSet<>(each.among);
                  all.add(slice.at(column.column));
                  return each.source.equals(column.source)
                      ? new Origin(each.source, each.column, all)
                      : each;
                }));
  }

  Traits or(Traits other) {
    return new Traits(
            type.filter(unused -> type.equals(other.type)),
            origins,
            isVerbatim && other.isVerbatim && whole().equals(other.whole()),
            isDated || other.isDated,
            isInferred || other.isInferred,
            Optional.empty())
        .from(Stream.concat(origins.stream(), other.origins.stream()));
  }

  private Set<Origin> whole() {
    return origins.stream()
        .map(each -> new Origin(each.source, each.column, Set.of()))
        .collect(Collectors.toSet());
  }

  /** Whether both may hold one amount of one source row. */
  boolean meets(Traits other) {
    return origins.stream().anyMatch(own -> other.origins.stream().anyMatch(own::meets));
  }

  /**
   * Whether it is text that is compared as another type, so that {@code '1'} equals {@code '01'}.
   */
  boolean isCoercedTo(Optional<SqlType> other) {
    return type.equals(Optional.of(SqlType.Simple.VARCHAR))
        && other
            .filter(each -> each.isNumeric() || each.isTemporal() || each == SqlType.Simple.BOOLEAN)
            .isPresent();
  }
}
