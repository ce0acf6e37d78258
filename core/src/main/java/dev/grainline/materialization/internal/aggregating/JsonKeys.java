package dev.grainline.materialization.internal.aggregating;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Engines group JSON by its text. This gives equal values in a grain one spelling, which is one of
 * those that the rows have, so that the order of an object's keys splits no group.
 */
public record JsonKeys(StoredJson json, List<Column> keys) {
  private static final String IS_SEED = "__is_seed";

  /** The rows, with one spelling for each grain in each period. */
  public Rows within(Rows input, List<String> period) {
    return spelled().isEmpty()
        ? input
        : new Rows(respelled(input, input.as("input"), period, List.of()), input.columns());
  }

  /** The rows, with the seed's spelling for a grain that it has, and else with the earliest. */
  Rows continuing(Rows input, Column partition, Optional<String> seed) {
    if (spelled().isEmpty()) {
      return input;
    }
    Dialect dialect = json.context().dialect();
    List<String> own = new ArrayList<>();
    List<String> seeded = new ArrayList<>();
    for (Column column : input.columns()) {
      own.add(column.sql());
      seeded.add(isKey(column) ? dialect.cast(column.sql(), column.stored()) : "NULL");
    }
    own.add("FALSE AS " + IS_SEED);
    seeded.add("TRUE");
    List<String> selects = new ArrayList<>(List.of(Sql.select(own, input.as("input"))));
    seed.ifPresent(rows -> selects.add(Sql.select(seeded, rows + " AS seed")));
    String all = Sql.subquery(Sql.unionAll(selects)) + " AS input";
    String rows = respelled(input, all, List.of(), List.of(IS_SEED + " DESC", partition.sql()));
    return new Rows(
        "SELECT * FROM "
            + Sql.subquery(rows)
            + " AS input"
            + Sql.where(partition.sql() + " IS NOT NULL"),
        input.columns());
  }

  private String respelled(Rows input, String from, List<String> period, List<String> preferred) {
    Dialect dialect = json.context().dialect();
    List<Column> spelled = spelled();
    String window =
        "(PARTITION BY %s ORDER BY %s)"
            .formatted(
                Stream.concat(keys.stream().map(json::comparable), period.stream())
                    .collect(joining(", ")),
                Stream.concat(
                        preferred.stream(),
                        spelled.stream().map(key -> dialect.text(key.sql(), key.type())))
                    .collect(joining(", ")));
    return Sql.select(
        input.columns().stream()
            .map(
                column ->
                    column.isAmong(Column.names(spelled))
                        ? "first_value(%1$s) OVER %2$s AS %1$s".formatted(column.sql(), window)
                        : column.sql())
            .toList(),
        from);
  }

  private boolean isKey(Column column) {
    return column.isAmong(Column.names(keys));
  }

  private List<Column> spelled() {
    return keys.stream().filter(key -> holdsJson(json.compared(key).type())).toList();
  }

  private static boolean holdsJson(SqlType type) {
    return type == SqlType.Simple.JSON
        || (type instanceof SqlType.ArrayOf array && holdsJson(array.element()))
        || (type instanceof SqlType.MapOf map && holdsJson(map.value()))
        || (type instanceof SqlType.RowOf row
            && row.fields().stream().anyMatch(field -> holdsJson(field.type())));
  }
}
