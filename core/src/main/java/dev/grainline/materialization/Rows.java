package dev.grainline.materialization;

import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.util.List;

/** A query, and the columns that it gives. */
public record Rows(String select, List<Column> columns) {
  /** The query as a relation with an alias. */
  public String as(String alias) {
    return Sql.subquery(select) + " AS " + alias;
  }

  /** The column that a key of the model names. */
  public Column require(String name, Location at) {
    return Column.find(columns, name)
        .orElseThrow(
            () ->
                GrainlineException.failed(
                    at,
                    "there is no column \"" + name + "\"",
                    Suggestions.fix(name, Column.names(visible()))));
  }

  public List<Column> require(List<String> names, Location at) {
    return names.stream().map(name -> require(name, at)).toList();
  }

  /** The columns, without those that Grainline adds for its own use. */
  public List<Column> visible() {
    return columns.stream().filter(column -> !column.name().startsWith("__")).toList();
  }

  /** The names of the user's columns that are not visible, since they look like Grainline's. */
  List<String> withheld() {
    List<Column> visible = visible();
    return columns.stream()
        .filter(column -> !visible.contains(column) && !column.isNamed(Input.PARTITION))
        .map(Column::name)
        .toList();
  }

  /** The columns that a partitioned model passes on: the visible ones but {@code ds}. */
  public List<Column> passed() {
    return visible().stream().filter(column -> !column.isNamed(TimeSql.DS)).toList();
  }

  /** The same rows, with each column {@link Dialect#asStored as it would be stored}. */
  @Internal
  public Rows asStored(Dialect dialect) {
    List<Output> outputs =
        columns.stream()
            .map(column -> new Output(column, dialect.asStored(column.sql(), column.stored())))
            .toList();
    return outputs.stream().allMatch(output -> output.sql().equals(output.column().sql()))
        ? this
        : of(outputs, as("unstored"));
  }

  /** Rows of these columns, computed from a relation. */
  public static Rows of(List<Output> outputs, String from) {
    return new Rows(
        Sql.select(outputs.stream().map(Rows::item).toList(), from),
        outputs.stream().map(Output::column).toList());
  }

  /** A column that is passed on as it is. */
  public static Output same(Column column) {
    return new Output(column, column.sql());
  }

  private static String item(Output output) {
    return output.sql().equals(output.column().sql()) ? output.sql() : output.item();
  }
}
