package dev.grainline.iceberg.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Layout;
import dev.grainline.engine.internal.Buckets;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How an Iceberg table's files are partitioned and sorted. A partition holds many of a model's, so
 * that a write opens few; within it, the files' least and greatest times prune the rest.
 *
 * @param time the column that is partitioned by the {@code period}: a day, a month or a year
 */
public record FileLayout(
    Optional<String> time, String period, Optional<Buckets> buckets, List<Layout.Order> order) {
  /** The part of a layout that Iceberg can keep for these columns, under their own names. */
  public static FileLayout of(Layout layout, List<Column> columns) {
    Optional<String> time =
        layout
            .timeColumn()
            .flatMap(name -> Column.find(columns, name))
            .filter(column -> column.type().isTemporal())
            .map(Column::name);
    Map<String, Layout.Order> order = new LinkedHashMap<>();
    Stream.concat(
            time.map(name -> new Layout.Order(name, false)).stream(), layout.sortBy().stream())
        .forEach(
            each ->
                Column.find(columns, each.column())
                    .filter(column -> !Wire.isNested(column.type()))
                    .ifPresent(
                        column ->
                            order.putIfAbsent(
                                column.name(),
                                new Layout.Order(column.name(), each.isDescending()))));
    layout.buckets().stream()
        .flatMap(buckets -> buckets.columns().stream())
        .flatMap(name -> Column.find(columns, name).stream())
        .forEach(FileLayout::requireHash);
    String period =
        switch (layout.size()) {
          case HOUR -> "day";
          case DAY, WEEK -> "month";
          default -> "year";
        };
    return new FileLayout(time, period, layout.buckets(), List.copyOf(order.values()));
  }

  /**
   * Whether Iceberg changes a column's type with no rewrite: integers, and decimals of one scale.
   */
  public static boolean widensInPlace(SqlType from, SqlType to) {
    return from.equals(to)
        || to == Simple.BIGINT
        || (from instanceof SqlType.Decimal narrow
            && to instanceof SqlType.Decimal wide
            && narrow.scale() == wide.scale());
  }

  private static void requireHash(Column column) {
    if (Wire.isNested(column.type())
        || column.type() == Simple.DOUBLE
        || column.type() == Simple.BOOLEAN) {
      throw GrainlineException.failed(
          "bucket_by names "
              + column
              + ", and Iceberg has no buckets for that type\n  name a column of whole numbers, decimals, text or times");
    }
  }
}
