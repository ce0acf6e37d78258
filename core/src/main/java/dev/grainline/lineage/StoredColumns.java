package dev.grainline.lineage;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.run.Bench;
import dev.grainline.sql.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The columns that relations have in a warehouse, each asked for once. */
public final class StoredColumns {
  private final Bench bench;
  private final Map<Ref, Optional<List<Column>>> known = new HashMap<>();

  public StoredColumns(Bench bench) {
    this.bench = bench;
  }

  /** Nothing for what is not built, or cannot be read, such as a view whose table has gone. */
  public Optional<List<Column>> of(Node node) {
    return known.computeIfAbsent(node.ref(), unused -> read(node));
  }

  private Optional<List<Column>> read(Node node) {
    try {
      return bench.exists(node) ? Optional.of(bench.columns(node)) : Optional.empty();
    } catch (GrainlineException unreadable) {
      if (unreadable.outcome() == Outcome.CANCELLED) {
        throw unreadable;
      }
      return Optional.empty();
    }
  }
}
