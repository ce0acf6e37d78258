package dev.grainline.plan;

import dev.grainline.internal.Internal;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.internal.Assumptions;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** How a model's files differ from what its table was made from. */
public enum Edit {
  NEW,
  NONE,
  /** The definition changed, and applies from now on. */
  FORWARD,
  /** The definition changed, and everything is computed again. */
  REBUILD,
  /** The model keeps its history, but its kind, partitions or grain changed. */
  UNKEEPABLE;

  public static Edit of(ModelNode model, States states) {
    Optional<Published> published = states.get(model.ref()).published();
    if (published.isEmpty()) {
      return NEW;
    }
    if (isMadeFrom(published.get(), model, states)) {
      return NONE;
    }
    boolean keepsHistory =
        goesForward(model)
            && published.get().hasPartitions()
            && !published.get().definition().isEmpty()
            && !states.get(model.ref()).built().isEmpty();
    if (!keepsHistory) {
      return REBUILD;
    }
    return published.get().structure().equals(Definitions.structure(model)) ? FORWARD : UNKEEPABLE;
  }

  /** Whether a table is of the model's definition; by the hash of format 1, if it has no other. */
  @Internal
  public static boolean isMadeFrom(Published table, ModelNode model, States states) {
    String exact = table.imprint().exact();
    return exact.isEmpty()
        ? table
            .definition()
            .equals(Definitions.hash(Definitions.text(model, states::identity, table.edges())))
        : exact.equals(exact(model, states));
  }

  private static String exact(ModelNode model, States states) {
    return Definitions.hash(Definitions.exactText(model, states::identity));
  }

  public static boolean goesForward(ModelNode model) {
    return model.calendar().isPresent()
        && model.declared().get(ModelKeys.ON_CHANGE) == ModelKeys.OnChange.FORWARD;
  }

  /** The hash of a model's definition. */
  public static String definition(ModelNode model, States states) {
    return Definitions.hash(Definitions.text(model, states::identity));
  }

  /** The record of a table that is made from the model as it is now. */
  public static Published published(ModelNode model, TableName table, String shape, States states) {
    List<Edge> read = inputs(model);
    return new Published(
        table,
        model.timing().form(),
        definition(model, states),
        Definitions.structure(model),
        shape,
        // The privileges without their hash: they are granted again, or revoked if they have gone.
        states
            .get(model.ref())
            .published()
            .map(old -> old.grants().replaceFirst("^[^,]*", ""))
            .orElse(""),
        read,
        new Imprint(
            exact(model, states),
            Assumptions.of(model),
            model.timing().form() == Timing.Form.TABLE && Assumptions.haveAllRows(read, states),
            Optional.empty()));
  }

  /** What the ledger keeps of a view's query: its columns, and a hash of its text. */
  @Internal
  public static String viewShape(Rows rows) {
    return rows.columns() + " " + Definitions.hash(SqlText.normalize(rows.select()));
  }

  /** The edges that a model's rows depend on. */
  @Internal
  public static List<Edge> inputs(ModelNode model) {
    return model.edges().stream().filter(edge -> edge.mode() != Edge.Mode.TESTED).toList();
  }

  /** The updates by which models take over the state of their former names. */
  public static List<Update> renames(Project project, States states) {
    List<Update> updates = new ArrayList<>();
    for (ModelNode model : project.models()) {
      Optional<Ref> former = model.declared().find(ModelKeys.RENAMED_FROM).map(Ref::model);
      if (former.isPresent()
          && states.get(model.ref()).published().isEmpty()
          && states.get(former.get()).published().isPresent()) {
        NodeState carried = states.get(former.get());
        updates.add(0, new Update(model.ref(), unused -> carried));
        updates.add(Update.forget(former.get()));
        UnaryOperator<Edge> follow =
            edge -> edge.input().equals(former.get()) ? edge.from(model.ref()) : edge;
        Set<Ref> readers = new HashSet<>(project.graph().children(model.ref()));
        states
            .changing(former.get(), IntervalSet.ALL, project.zone())
            .forEach(update -> readers.add(update.ref()));
        readers.forEach(
            reader ->
                updates.add(
                    new Update(
                        reader,
                        state ->
                            state.change(
                                published ->
                                    published.withEdges(
                                        published.edges().stream().map(follow).toList())))));
      }
    }
    return updates;
  }
}
