package dev.grainline.plan.internal;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Change;
import dev.grainline.ledger.internal.change.ColumnMap;
import dev.grainline.ledger.internal.change.ColumnSet;
import dev.grainline.ledger.internal.change.Readers;
import dev.grainline.ledger.internal.change.Reading;
import dev.grainline.ledger.internal.change.StoredShape;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Follows edits through the columns of the models that a forecast builds, and marks their readers.
 * It has no rows to compare, so a run may spare more.
 */
public final class ForeseenChanges {
  /**
   * How a source or a model will change.
   *
   * @param columns those that an edit changes, wherever it is built again
   * @param others the times at which any column may change
   */
  private record Foreseen(ColumnSet columns, IntervalSet others) {}

  private static final Foreseen NOTHING = new Foreseen(ColumnSet.NONE, IntervalSet.EMPTY);

  private final Project project;
  private final States states;
  private final Function<Node, Optional<List<Column>>> stored;
  private final Map<Ref, IntervalSet> staleBefore = new HashMap<>();
  private final Map<Ref, Foreseen> changes = new HashMap<>();
  private final Map<Ref, ColumnUse> uses = new HashMap<>();
  private final Set<Ref> reshaped = new HashSet<>();
  private final Set<Ref> rebound = new HashSet<>();

  /** Marks in {@code states}, which is the forecast's copy of the ledger. */
  public ForeseenChanges(
      Project project, States states, Function<Node, Optional<List<Column>>> stored) {
    this.project = project;
    this.states = states;
    this.stored = node -> reshaped.contains(node.ref()) ? Optional.empty() : stored.apply(node);
    states.all().forEach((ref, state) -> staleBefore.put(ref, state.untold()));
  }

  /** A change of any column at some times. */
  public void change(Ref ref, IntervalSet times) {
    if (!times.isEmpty()) {
      changes.put(ref, new Foreseen(ColumnSet.NONE, times));
      states.apply(states.changing(ref, times, project.zone()));
    }
  }

  /** Marks a model that will read its edited inputs in another way, as {@link Imprints} would. */
  public void afterInputs(ModelNode model) {
    List<Update> restated = new Imprints(project, states, stored).ofAssumptions(model);
    if (!restated.isEmpty()) {
      states.apply(restated);
      staleBefore.put(model.ref(), states.get(model.ref()).stale());
    }
    for (Ref input : ColumnUse.inputs(model)) {
      if (reshaped.contains(input)
          && Edit.of(model, states) == Edit.NONE
          && use(model).readsOtherwise(input, recorded(model, input))) {
        rebound.add(model.ref());
        IntervalSet times =
            states.get(model.ref()).affectedBy(input, IntervalSet.ALL, project.zone());
        boolean isView = model.timing().form() == Timing.Form.VIEW && !model.isRetimed();
        states.apply(
            List.of(
                new Update(
                    model.ref(), state -> isView ? state.passedOn(times) : state.staleAt(times))));
      }
    }
  }

  /**
   * A model's change in a run that may spare readers. Its state must still be the old one.
   *
   * @param times what it would pass on if none were spared
   * @param written the partitions that are built
   */
  public void change(ModelNode model, boolean isRebuilt, IntervalSet times, IntervalSet written) {
    boolean isRedefined = isRebuilt || rebound.contains(model.ref());
    ColumnSet columns = changedColumns(model, isRedefined);
    IntervalSet all = isRedefined ? IntervalSet.ALL : times;
    if (isRedefined && table(model).isPresent() && !keepsItsNames(model)) {
      reshaped.add(model.ref());
    }
    boolean isToldView = model.timing().form() == Timing.Form.VIEW && !isRedefined;
    if (columns.isAll() || (!isRedefined && !isToldView && columns.names().isEmpty())) {
      change(model.ref(), all);
      return;
    }
    IntervalSet others = unexplained(model, all, written);
    if (isToldView) {
      // The readers of its inputs' edited columns were marked through it.
      change(model.ref(), times.minus(states.get(model.ref()).told()));
      changes.put(model.ref(), new Foreseen(columns, others));
      return;
    }
    changes.put(model.ref(), new Foreseen(columns, others));
    states.apply(
        new Readers(states, model.ref(), project.zone()).marks(Change.of(all, columns, others)));
  }

  /** The inputs, or their columns, whose changes make a model stale. */
  public List<String> causes(ModelNode model) {
    List<String> causes = new ArrayList<>();
    for (Ref input : project.graph().parents(model.ref())) {
      Foreseen change = changes.getOrDefault(input, NOTHING);
      if (!change.columns().names().isEmpty()) {
        ColumnSet read =
            use(model)
                .reading(input)
                .behind(ColumnSet.ALL)
                .union(recorded(model, input).behind(ColumnSet.ALL));
        change.columns().names().stream()
            .filter(read::contains)
            .forEach(name -> causes.add(input + "." + name));
      }
      if (!change.others().isEmpty()) {
        causes.add(input.toString());
      }
    }
    return causes;
  }

  /** The columns that its own edit, or those of its inputs, change. */
  private ColumnSet changedColumns(ModelNode model, boolean isRedefined) {
    List<Ref> edited =
        ColumnUse.inputs(model).stream()
            .filter(input -> !changes.getOrDefault(input, NOTHING).columns().names().isEmpty())
            .toList();
    if (!isRedefined && edited.isEmpty()) {
      return ColumnSet.NONE;
    }
    Optional<ColumnMap> before = table(model).flatMap(table -> table.imprint().columns());
    if (before.isEmpty() || !maySpare(model)) {
      return ColumnSet.ALL;
    }
    ColumnSet columns = isRedefined ? before.get().changedIn(use(model).map()) : ColumnSet.NONE;
    for (Ref input : edited) {
      ColumnSet changed = changes.getOrDefault(input, NOTHING).columns();
      Reading reading = use(model).reading(input);
      columns =
          columns.union(
              changed.reaches(reading.always())
                  ? ColumnSet.ALL
                  : ColumnSet.of(
                      reading.byColumn().entrySet().stream()
                          .filter(column -> changed.reaches(column.getValue()))
                          .map(Map.Entry::getKey)
                          .toList()));
    }
    return columns;
  }

  /** Whether the run can tell which of its columns stay as they are. */
  private boolean maySpare(ModelNode model) {
    Published table = table(model).orElseThrow();
    return table.structure().equals(Definitions.structure(model))
        && !states.loan().floors().containsKey(model.ref())
        && (table.form() != Timing.Form.TABLE
            || new Readers(states, model.ref(), project.zone()).goByItsRows(model.timing()));
  }

  /** The times at which it changes for other reasons than edited columns. */
  private IntervalSet unexplained(ModelNode model, IntervalSet all, IntervalSet written) {
    NodeState state = states.get(model.ref());
    IntervalSet stale = staleBefore.getOrDefault(model.ref(), IntervalSet.EMPTY);
    for (Edge edge : Edit.inputs(model)) {
      IntervalSet others = changes.getOrDefault(edge.input(), NOTHING).others();
      stale = stale.union(state.affectedBy(edge.input(), others, project.zone()));
    }
    if (model.calendar().isEmpty()) {
      return stale.isEmpty() || model.timing().form() == Timing.Form.VIEW ? stale : all;
    }
    IntervalSet partitions = model.calendar().get().cover(stale);
    IntervalSet kept =
        state
            .built()
            .minus(state.expired())
            .minus(Availability.open(model, state.open()))
            .minus(model.recipe().isSequential() ? partitions.onward() : partitions);
    return written.minus(kept).union(state.built().minus(model.timing().span()));
  }

  private boolean keepsItsNames(ModelNode model) {
    StoredShape shape = StoredShape.of(table(model).map(Published::shape).orElse(""));
    return use(model)
        .names()
        .filter(
            (model.timing().form() == Timing.Form.CURRENT
                    ? shape.without(Versions.VALIDITY)
                    : shape)
                ::hasNames)
        .isPresent();
  }

  private Reading recorded(ModelNode model, Ref input) {
    return table(model)
        .map(table -> table.imprint().reading(states.identity(input).name()))
        .orElse(Reading.EVERYTHING);
  }

  private Optional<Published> table(ModelNode model) {
    return states.get(model.ref()).published();
  }

  private ColumnUse use(ModelNode model) {
    return uses.computeIfAbsent(
        model.ref(), unused -> ColumnUse.foreseen(project, states, model, stored));
  }
}
