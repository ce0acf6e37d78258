package dev.grainline.ledger;

import dev.grainline.internal.Internal;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Timing;
import dev.grainline.sql.TableName;
import java.util.List;

/**
 * What a model's table was made from.
 *
 * @param definition a hash of the definition; empty while the table is being replaced
 * @param structure its kind, partitions and grain, in words
 * @param shape its columns; for a view, a hash of its query too
 * @param grants a hash of the privileges that were last granted
 * @param edges what it read. They, and not the project's files, say what a change makes stale, so a
 *     model that is disabled or edited for a while misses nothing
 * @param imprint what else is known of it, for Grainline's own use
 */
public record Published(
    TableName table,
    Timing.Form form,
    String definition,
    String structure,
    String shape,
    String grants,
    List<Edge> edges,
    Imprint imprint) {

  private static final String HISTORY = "__history";

  public Published(
      TableName table,
      Timing.Form form,
      String definition,
      String structure,
      String shape,
      String grants,
      List<Edge> edges) {
    this(table, form, definition, structure, shape, grants, edges, Imprint.NONE);
  }

  /** The table that rows are written to. The current rows of a history are a view of it. */
  public TableName storage() {
    return storage(table, form);
  }

  public static TableName storage(TableName table, Timing.Form form) {
    return form == Timing.Form.CURRENT ? table.withSuffix(HISTORY) : table;
  }

  public boolean hasPartitions() {
    return form != Timing.Form.VIEW && form != Timing.Form.TABLE;
  }

  public Published at(TableName other) {
    return new Published(other, form, definition, structure, shape, grants, edges, imprint);
  }

  /** The imprint goes with the definition that it was of. */
  public Published withDefinition(String hash) {
    return new Published(
        table,
        form,
        hash,
        structure,
        shape,
        grants,
        edges,
        hash.equals(definition) ? imprint : Imprint.NONE);
  }

  public Published withShape(String columns) {
    return new Published(table, form, definition, structure, columns, grants, edges, imprint);
  }

  public Published withGrants(String hash) {
    return new Published(table, form, definition, structure, shape, hash, edges, imprint);
  }

  public Published withEdges(List<Edge> read) {
    return new Published(table, form, definition, structure, shape, grants, read, imprint);
  }

  @Internal
  public Published with(Imprint other) {
    return new Published(table, form, definition, structure, shape, grants, edges, other);
  }
}
