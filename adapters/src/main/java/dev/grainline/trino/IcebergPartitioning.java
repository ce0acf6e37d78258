package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Layout;
import dev.grainline.iceberg.internal.FileLayout;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table's {@link FileLayout}, as Trino spells it.
 *
 * @param partitioning transforms of columns, such as {@code month("ds")}
 * @param order the quoted sort fields, comma-separated, or empty
 */
record IcebergPartitioning(List<String> partitioning, String order) {
  static final IcebergPartitioning NONE = new IcebergPartitioning(List.of(), "");

  private static final Pattern PARTITIONING =
      Pattern.compile("(?m)^\\s+partitioning = ARRAY\\['(.*)'],?$");
  private static final Pattern ORDER = Pattern.compile("(?m)^\\s+sorted_by = ARRAY\\[(.*)],?$");

  static IcebergPartitioning of(Layout layout, List<Column> columns) {
    FileLayout files = FileLayout.of(layout, columns);
    List<String> fields = new ArrayList<>();
    files
        .time()
        .ifPresent(name -> fields.add(files.period() + "(" + quote(CatalogCache.fold(name)) + ")"));
    files
        .buckets()
        .ifPresent(
            buckets ->
                buckets
                    .columns()
                    .forEach(
                        name ->
                            fields.add(
                                "bucket("
                                    + quote(CatalogCache.fold(name))
                                    + ", "
                                    + buckets.count()
                                    + ")")));
    return new IcebergPartitioning(
        fields,
        files.order().stream()
            .map(
                each ->
                    Sql.text(
                        new Layout.Order(CatalogCache.fold(each.column()), each.isDescending())
                            .sql()))
            .collect(joining(", ")));
  }

  /** Reads what SHOW CREATE TABLE gives. */
  static IcebergPartitioning parse(String definition) {
    Matcher partitioning = PARTITIONING.matcher(definition);
    Matcher order = ORDER.matcher(definition);
    return new IcebergPartitioning(
        partitioning.find()
            ? Stream.of(partitioning.group(1).split("', ?'", -1))
                .map(each -> each.replace("''", "'"))
                .toList()
            : List.of(),
        order.find() ? order.group(1) : "");
  }

  /** Whether it has partitions, and only of the sorts that Grainline makes. */
  boolean isOwn() {
    return !partitioning.isEmpty()
        && partitioning.stream().allMatch(each -> each.matches("(?s)(day|month|year|bucket)\\(.*"));
  }

  /**
   * The same with the next larger partitions: days, months, years, no time, and then no buckets.
   */
  IcebergPartitioning coarser() {
    List<String> rest = new ArrayList<>(partitioning);
    String first = rest.isEmpty() ? "" : rest.remove(0);
    if (first.matches("(?s)(day|month)\\(.*")) {
      rest.add(0, first.replaceFirst("^month", "year").replaceFirst("^day", "month"));
    }
    return new IcebergPartitioning(rest, order);
  }

  /** The same, if these columns include all that it names; otherwise none. */
  IcebergPartitioning within(List<Column> columns) {
    String named = String.join(" ", partitioning) + " " + order.replace("'", " ");
    Set<String> names = new HashSet<>(SqlText.names(named));
    List.of("day", "month", "year", "asc", "desc", "nulls", "first", "last").forEach(names::remove);
    return names.stream().allMatch(name -> Column.find(columns, name).isPresent()) ? this : NONE;
  }

  String properties() {
    return "partitioning = ARRAY[%s], sorted_by = ARRAY[%s]"
        .formatted(partitioning.stream().map(Sql::text).collect(joining(", ")), order);
  }

  /** The WITH clause of a CREATE TABLE, if one is needed. */
  String clause() {
    return equals(NONE) ? "" : "\nWITH (" + properties() + ")";
  }
}
