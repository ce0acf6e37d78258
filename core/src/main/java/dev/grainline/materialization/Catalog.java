package dev.grainline.materialization;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where the rows of sources and models are. Relations can stand after FROM, with an alias. */
public interface Catalog {
  Dialect dialect();

  /** Everything that is stored, a source's rows before the start included. */
  String relation(Node node);

  /** Whether there is such a relation yet. */
  default boolean exists(Node node) {
    return true;
  }

  default List<Column> columns(Node node) {
    return describe("SELECT * FROM " + relation(node) + " AS relation");
  }

  /** Some of a node's rows, with their zoned columns in the project's zone. */
  default String inZone(Node node, String rows) {
    return rows;
  }

  /** Where a model's partitions end, of those before a time; that time, if it is not known. */
  @Internal
  default LocalDateTime builtUntil(Node node, LocalDateTime end) {
    return end;
  }

  /** The columns of a source whose types are known apart from any query of it. */
  @Internal
  default List<Column> typedColumns(Node source) {
    return source.declared().typedColumns();
  }

  /** The columns that come from the folders of a source's files. */
  default List<String> pathColumns(Node node) {
    return List.of();
  }

  /** The rows that were set aside, with the node's own columns, if it sets any aside. */
  default Optional<String> quarantined(Node node) {
    return Optional.empty();
  }

  /** What a model has observed of its input, with {@code ds}; nothing before its first run. */
  default Optional<String> observations(Ref model) {
    return Optional.empty();
  }

  /** The columns of the model's table, if it has one that was built from this definition. */
  @Internal
  default List<Column> keptColumns(ModelNode model) {
    return List.of();
  }

  /** Whether one of the model's sums has passed the greatest {@code bigint}. */
  @Internal
  default boolean hasWideSums(ModelNode model, Context context) {
    return false;
  }

  /** A relation with these columns and no rows. */
  default String noRows(List<Column> columns) {
    return columns.stream()
        .map(column -> dialect().cast("NULL", column.stored()) + " AS " + column.sql())
        .collect(joining(", ", "(SELECT ", " WHERE FALSE)"));
  }

  List<Column> describe(String select);

  /** The result of a query; nothing where there are only columns, and no rows to ask about. */
  @Internal
  default Optional<List<Row>> ask(String select) {
    return Optional.empty();
  }

  /**
   * Rows without those of erased entities.
   *
   * @param entities the entity of each column that holds keys
   */
  default Rows unerased(Rows rows, Map<String, String> entities) {
    return rows;
  }

  /** Stores the rows of several queries for the time being, and gives them as one relation. */
  String materialize(List<String> selects, List<Column> columns);
}
