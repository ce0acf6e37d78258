package dev.grainline.run;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the tables and views of models that someone else has dropped. */
final class Dropped {
  private Dropped() {}

  /** Takes out of the ledger the models whose tables have gone, so that they are built again. */
  static void forget(Warehouse warehouse, Bench bench) {
    Map<String, Set<String>> bySchema = new HashMap<>();
    Predicate<TableName> exists =
        table ->
            bySchema
                .computeIfAbsent(
                    table.schema(),
                    schema ->
                        bench.session().tables(schema).stream()
                            .map(TableNames::folded)
                            .collect(Collectors.toSet()))
                .contains(TableNames.folded(table));
    List<Update> updates = new ArrayList<>();
    for (ModelNode model : warehouse.project().models()) {
      for (Destination at :
          List.of(
              Destination.own(model, warehouse.project()),
              Destination.replacement(model, warehouse.project()))) {
        Optional<Published> published = warehouse.states().get(at.key()).published();
        if (published.isEmpty() || warehouse.states().isBorrowed(model.ref())) {
          continue;
        }
        boolean isBeingReplaced =
            published.get().definition().isEmpty()
                && (exists.test(at.table()) || exists.test(at.storage()));
        if (!exists.test(published.get().storage())
            && !isBeingReplaced
            && !exists.test(published.get().at(at.table()).storage())) {
          updates.add(at.update(state -> NodeState.unbuilt(state.identity())));
        } else if (published.get().form() == Timing.Form.CURRENT
            && !at.isReplacement()
            && !exists.test(published.get().table())
            && exists.test(published.get().storage())) {
          Tables.showCurrent(bench, published.get().table());
        }
      }
    }
    bench.record(updates, List.of());
  }
}
