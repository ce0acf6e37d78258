package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Layout;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How an Iceberg table's files are partitioned and sorted. A partition holds many of a model's, so
 * that a write opens few; within it, the files' least and greatest times prune the rest.
 *
 * @param partitioning the transform of a column, such as {@code month("ds")}
 * @param order the quoted sort fields, comma-separated, or empty
 */
record IcebergPartitioning(Optional<String> partitioning, String order) {
  static final IcebergPartitioning NONE = new IcebergPartitioning(Optional.empty(), "");

  private static final Pattern PARTITIONING =
      Pattern.compile("(?m)^\\s+partitioning = ARRAY\\['(.*)'],?$");
  private static final Pattern ORDER = Pattern.compile("(?m)^\\s+sorted_by = ARRAY\\[(.*)],?$");

  static IcebergPartitioning of(Layout layout, List<Column> columns) {
    Optional<Column> time =
        layout
            .timeColumn()
            .flatMap(name -> Column.find(columns, name))
            .filter(column -> column.type().isTemporal());
    Map<String, String> order = new LinkedHashMap<>();
    Stream.concat(
            time.map(column -> new Layout.Order(column.name(), false)).stream(),
            layout.sortBy().stream())
        .filter(
            each ->
                Column.find(columns, each.column())
                    .filter(column -> !Wire.isNested(column.type()))
                    .isPresent())
        .map(each -> new Layout.Order(CatalogCache.fold(each.column()), each.isDescending()))
        .forEach(each -> order.putIfAbsent(each.column(), Sql.text(each.sql())));
    String transform =
        switch (layout.size()) {
          case HOUR -> "day";
          case DAY, WEEK -> "month";
          default -> "year";
        };
    return new IcebergPartitioning(
        time.map(column -> transform + "(" + quote(CatalogCache.fold(column.name())) + ")"),
        String.join(", ", order.values()));
  }

  /** Reads what SHOW CREATE TABLE gives. */
  static IcebergPartitioning parse(String definition) {
    Matcher partitioning = PARTITIONING.matcher(definition);
    Matcher order = ORDER.matcher(definition);
    return new IcebergPartitioning(
        partitioning.find()
            ? Optional.of(partitioning.group(1).replace("''", "'"))
            : Optional.empty(),
        order.find() ? order.group(1) : "");
  }

  /** The same with the next larger partitions: days, months, years, and then none. */
  IcebergPartitioning coarser() {
    return new IcebergPartitioning(
        partitioning
            .filter(each -> each.matches("(?s)(day|month)\\(.*"))
            .map(each -> each.replaceFirst("^month", "year").replaceFirst("^day", "month")),
        order);
  }

  /** The same, if these columns include all that it names; otherwise none. */
  IcebergPartitioning within(List<Column> columns) {
    String named = partitioning.orElse("") + " " + order.replace("'", " ");
    Set<String> names = new HashSet<>(SqlText.names(named));
    List.of("day", "month", "year", "asc", "desc", "nulls", "first", "last").forEach(names::remove);
    return names.stream().allMatch(name -> Column.find(columns, name).isPresent()) ? this : NONE;
  }

  String properties() {
    return "partitioning = ARRAY[%s], sorted_by = ARRAY[%s]"
        .formatted(partitioning.map(Sql::text).orElse(""), order);
  }

  /** The WITH clause of a CREATE TABLE, if one is needed. */
  String clause() {
    return equals(NONE) ? "" : "\nWITH (" + properties() + ")";
  }
}
