package dev.grainline.additivity;

import dev.grainline.sql.SqlType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is known of a column beside how it adds up.
 *
 * @param origins the source columns whose amounts it holds
 * @param isDated whether it is computed from {@code ds}
 * @param isInferred whether no YAML names it as a column of its relation
 * @param voucher why the user says that it adds
 */
record Traits(
    Optional<SqlType> type,
    Set<Origin> origins,
    boolean isDated,
    boolean isInferred,
    Optional<String> voucher) {
  static final Traits NONE = new Traits(Optional.empty(), Set.of(), false, false, Optional.empty());

  private static final int MOST_ORIGINS = 32;

  /** A source's column, in the rows in which other columns have these values. */
  record Origin(String column, Map<String, String> among) {
    boolean meets(Origin other) {
      return column.equals(other.column)
          && among.entrySet().stream()
              .allMatch(
                  each ->
                      other
                          .among
                          .getOrDefault(each.getKey(), each.getValue())
                          .equals(each.getValue()));
    }
  }

  Traits typed(Optional<SqlType> now) {
    return new Traits(now, origins, isDated, isInferred, voucher);
  }

  Traits dated(boolean now) {
    return new Traits(type, origins, now, isInferred, voucher);
  }

  Traits inferred(boolean now) {
    return new Traits(type, origins, isDated, now, voucher);
  }

  Traits vouched(String reason) {
    return new Traits(type, origins, isDated, isInferred, Optional.of(reason));
  }

  Traits from(Stream<Origin> all) {
    Set<Origin> now = all.collect(Collectors.toSet());
    if (now.size() > MOST_ORIGINS) {
      now = now.stream().map(each -> new Origin(each.column, Map.of())).collect(Collectors.toSet());
    }
    return new Traits(type, now, isDated, isInferred, voucher);
  }

  /** Those of a number that is computed from it. */
  Traits derived() {
    return new Traits(Optional.empty(), origins, false, false, Optional.empty());
  }

  /** Those of one of the columns that are not known by name. */
  Traits named(String name) {
    return from(origins.stream()
            .map(each -> new Origin(each.column.replace(ColumnSets.OTHERS, name), each.among)))
        .inferred(true);
  }

  Traits among(Map<String, String> values) {
    return from(
        origins.stream()
            .map(
                each -> {
                  Map<String, String> all = new HashMap<>(each.among);
                  all.putAll(values);
                  return new Origin(each.column, all);
                }));
  }

  Traits or(Traits other) {
    return new Traits(
            type.filter(unused -> type.equals(other.type)),
            origins,
            isDated || other.isDated,
            isInferred || other.isInferred,
            Optional.empty())
        .from(Stream.concat(origins.stream(), other.origins.stream()));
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
