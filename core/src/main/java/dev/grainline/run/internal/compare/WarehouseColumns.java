package dev.grainline.run.internal.compare;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.sql.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The columns that readers see in each source and model, where the warehouse can tell. */
public final class WarehouseColumns implements Function<Node, Optional<List<Column>>> {
  private final States states;
  private final Bench bench;
  private final Map<Ref, Optional<List<Column>>> known = new HashMap<>();

  /** Each is asked for once, so nothing may be built while this is in use. */
  public WarehouseColumns(States states, Bench bench) {
    this.states = states;
    this.bench = bench;
  }

  @Override
  public Optional<List<Column>> apply(Node node) {
    return known.computeIfAbsent(node.ref(), unused -> read(node));
  }

  private Optional<List<Column>> read(Node node) {
    try {
      if (node.ref().isSource()) {
        return bench.exists(node) ? Optional.of(bench.columns(node)) : Optional.empty();
      }
      return states
          .get(node.ref())
          .published()
          .filter(table -> !table.definition().isEmpty())
          .flatMap(table -> bench.session().columns(table.table()));
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      // Whatever reads it fails with the reason.
      return Optional.empty();
    }
  }
}
