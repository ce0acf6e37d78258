package dev.grainline.run.internal.table;

import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The tables and views of models that are not where the ledger has them.
 *
 * @param updates what makes the ledger true again: a model whose table has gone is built anew
 * @param views the models that have lost only the view of their current rows
 */
public record MissingTables(List<Update> updates, List<ModelNode> views) {
  /** Takes out of the ledger the models whose tables have gone, and puts lost views back. */
  public static void forget(Warehouse warehouse, Bench bench) {
    MissingTables dropped = find(warehouse.project(), warehouse.states(), bench);
    Ledger ledger = warehouse.ledger();
    dropped.views.stream()
        .filter(model -> ledger.holds(model.ref()))
        .forEach(model -> ModelTables.showCurrent(bench, bench.table(model)));

    List<Update> updates =
        dropped.updates.stream().filter(update -> ledger.holds(update.ref())).toList();
    // Only its holder records that a table has gone: it may be making it again at this moment.
    Set<String> read = warehouse.sharing().map(shared -> shared.claim().read()).orElse(Set.of());
    warehouse
        .states()
        .apply(
            dropped.updates.stream()
                .filter(
                    update -> !ledger.holds(update.ref()) && read.contains(update.ref().toString()))
                .toList());
    for (Update update : updates) {
      NodeState state = warehouse.states().get(update.ref());
      if (update.change().apply(state).published().isEmpty()) {
        // Its rejects are of rows that are gone, and may have other columns than the new ones.
        TableName table = state.published().orElseThrow().table();
        ModelTables.dropRejects(bench.session(), table);
      }
    }
    bench.record(updates, List.of());
  }

  /** Looks, and changes nothing. */
  public static MissingTables find(Project project, States states, Bench bench) {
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
                    .contains(TableNames.folded(table))
                || bench.session().exists(table);
    List<Update> updates = new ArrayList<>();
    List<ModelNode> views = new ArrayList<>();
    for (ModelNode model : project.models()) {
      for (Destination at :
          List.of(Destination.own(model, project), Destination.replacement(model, project))) {
        Optional<Published> found = states.get(at.key()).published();
        if (found.isEmpty() || states.isBorrowed(model.ref())) {
          continue;
        }
        Published published = found.get();
        Published aside = TableNames.aside(published);
        if (exists.test(published.storage())) {
          if (published.form() == Timing.Form.CURRENT
              && !at.isReplacement()
              && !exists.test(published.table())) {
            views.add(model);
          }
        } else if (exists.test(aside.storage())) {
          updates.add(at.update(state -> state.with(aside)));
        } else if (!wasOnItsWay(published, at, exists)) {
          updates.add(at.update(state -> NodeState.unbuilt(state.identity())));
        }
      }
    }
    return new MissingTables(updates, views);
  }

  /** Whether a run was killed when it had moved or replaced the table, and not yet said so. */
  private static boolean wasOnItsWay(
      Published published, Destination to, Predicate<TableName> exists) {
    return exists.test(published.at(to.table()).storage())
        || (published.definition().isEmpty()
            && (exists.test(to.table()) || exists.test(to.storage())));
  }
}
