package dev.grainline.run.internal.build;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Want;
import dev.grainline.project.Unit;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.compare.ReaderMarks;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.publish.PublishHooks;
import dev.grainline.run.internal.publish.Publisher;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.table.ModelTables;
import dev.grainline.run.internal.table.TableNames;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds views and tables. */
final class WholeBuild {
  private WholeBuild() {}

  static void run(BuildContext build, Unit unit, Want want) {
    boolean mayEdit = want.isSelected() || !want.stale().isEmpty();
    if (!mayEdit && Edit.of(unit.first(), build.states()) != Edit.NONE) {
      passOnAsItIs(build, unit.first());
      return;
    }
    for (ModelNode model : unit.members()) {
      if (mayEdit
          && build.project().outsideReads().isLive(model.ref())
          && build.state(model).published().isPresent()) {
        build.bench().record(new Update(model.ref(), state -> state.staleAt(IntervalSet.UNDATED)));
      }
    }
    Optional<Ref> troubled = build.planner().troubledInput(unit);
    if (troubled.isPresent()) {
      for (ModelNode model : unit.members()) {
        boolean isEdited = Edit.of(model, build.states()) != Edit.NONE;
        if (isEdited || !build.state(model).stale().isEmpty()) {
          build.recorder().of(model).blocked(FailureMessages.troubled(troubled.get()));
          build.availability().hold(model.ref());
        }
      }
      return;
    }
    for (ModelNode model : unit.members()) {
      build.forgetFailures(model.ref());
      TableNames.relocate(build, model);
      TableNames.refuseToDropHistory(build, model);
    }
    if (unit.first().timing().form() == Timing.Form.VIEW) {
      view(build, unit.first(), want);
    } else {
      tables(build, unit, want);
    }
  }

  /**
   * A view that is edited and not selected stays as it was, and still shows its inputs' changes.
   */
  private static void passOnAsItIs(BuildContext build, ModelNode view) {
    NodeState state = build.state(view);
    if (!state.stale().isEmpty()) {
      build
          .bench()
          .changing(
              view.ref(),
              state.untold(),
              new Update(view.ref(), current -> current.settled(IntervalSet.ALL).withTests("")));
    }
  }

  private static void view(BuildContext build, ModelNode model, Want want) {
    Bench bench = build.bench();
    NodeState state = build.state(model);
    boolean isEdited = Edit.of(model, build.states()) != Edit.NONE;
    boolean isUnbound =
        bench.dialect().bindsViewsEarly()
            && state
                .published()
                .filter(own -> bench.session().columns(own.table()).isEmpty())
                .isPresent();
    if (isEdited || isUnbound || !state.stale().isEmpty()) {
      PublishHooks.before(build, List.of(model));
      Rows rows = model.rows(bench.context(), Interval.ALL);
      String columns = rows.columns() + " ";
      String shape = Edit.viewShape(rows);
      String before = state.published().map(Published::shape).orElse("");
      boolean isRedefined = isEdited || !before.startsWith(columns);
      boolean isCreated = isEdited || isUnbound || !before.equals(shape);
      IntervalSet changed = isRedefined ? IntervalSet.ALL : state.untold();
      ReaderMarks readers = new ReaderMarks(build, want);
      List<Update> marks =
          new ArrayList<>(
              isRedefined ? readers.ofRedefinedView(model, columns) : readers.all(model, changed));
      if (changed.equals(IntervalSet.ALL)) {
        // A source that changed whole may have other columns, and no shape of it is kept.
        marks.add(
            new Update(
                model.ref(),
                current -> current.change(old -> old.with(old.imprint().with(Optional.empty())))));
      }
      marks.add(
          new Update(
              model.ref(),
              current ->
                  current
                      .staleAt(changed)
                      .change(old -> isCreated ? old.withDefinition("") : old)));
      bench.record(marks, List.of());
      if (isCreated) {
        create(build, model, rows, shape);
      }
      if (isCompared(build, model)) {
        InputChanges.compareWhole(build, model, isRedefined && state.stale().isEmpty());
      }
    }
    build.auditInPlace(model);
  }

  private static void create(BuildContext build, ModelNode model, Rows rows, String shape) {
    build.recorder().listener().started(model.name(), 1);
    Optional<Published> before = build.state(model).published();
    TableName name = build.project().table(model);
    TableNames.takeOver(build, model, name);
    ModelTables.createView(
        build, model, Edit.published(model, name, shape, build.states()), rows.select());
    build.bench().forgetColumns();
    before.ifPresent(old -> ModelTables.dropLeftovers(build, model, old));
    build.recorder().of(model).published(IntervalSet.ALL, 0);
    count(build, model);
  }

  private static void tables(BuildContext build, Unit unit, Want want) {
    boolean isDue =
        unit.members().stream()
            .anyMatch(
                model ->
                    Edit.of(model, build.states()) != Edit.NONE
                        || !build.state(model).stale().isEmpty());
    if (!isDue) {
      unit.members().forEach(build::auditInPlace);
      return;
    }
    PublishHooks.before(build, unit.members());
    List<Optional<Published>> before =
        unit.members().stream().map(model -> build.state(model).published()).toList();
    List<Edit> edits =
        unit.members().stream().map(model -> Edit.of(model, build.states())).toList();
    for (ModelNode model : unit.members()) {
      build.recorder().listener().started(model.name(), 1);
      TableNames.takeOver(build, model, build.project().table(model));
      passOnWithin(build, unit, model);
    }
    Publisher publisher =
        new Publisher(
            build,
            unit.members().stream().map(model -> Destination.own(model, build.project())).toList(),
            want);
    Publisher.Result result = publisher.publish(IntervalSet.ALL, Optional.empty(), false);
    build.bench().forgetColumns();
    if (result instanceof Publisher.Refused refused) {
      publisher.report(refused);
    } else if (result instanceof Publisher.Broken broken) {
      build.recorder().fail(broken.model(), Optional.empty(), broken.error());
    }
    for (int i = 0; i < before.size(); i++) {
      ModelNode model = unit.members().get(i);
      count(build, model);
      if (!(result instanceof Publisher.Passed)) {
        build.markFailed(model.ref(), IntervalSet.ALL);
        continue;
      }
      before.get(i).ifPresent(old -> ModelTables.dropLeftovers(build, model, old));
      if (edits.get(i) != Edit.NONE) {
        build.warnOfWithheld(model);
      }
      RowsBeforeStart.tell(build, model);
      if (isCompared(build, model)) {
        InputChanges.compareWhole(build, model, edits.get(i) != Edit.NONE);
        build.bench().record(new Update(model.ref(), state -> state.settled(IntervalSet.ALL)));
      } else if (!build.state(model).stale().isEmpty()) {
        // Comparing an earlier member has told where this one's new rows differ.
        build
            .bench()
            .changing(
                model.ref(),
                build.state(model).stale(),
                new Update(model.ref(), state -> state.settled(IntervalSet.ALL)));
      }
    }
  }

  /** Whether only its rows can tell at which times it changed. */
  private static boolean isCompared(BuildContext build, ModelNode model) {
    return model.isRetimed()
        || (model.timing().isTimed() && build.project().outsideReads().isLive(model.ref()));
  }

  /** Tables that are published together must know beforehand where they change each other. */
  private static void passOnWithin(BuildContext build, Unit unit, ModelNode model) {
    IntervalSet changed =
        Edit.of(model, build.states()) == Edit.NONE ? build.state(model).stale() : IntervalSet.ALL;
    build
        .bench()
        .record(
            build.states().changing(model.ref(), changed, build.project().zone()).stream()
                .filter(update -> unit.contains(update.ref()))
                .toList(),
            List.of());
  }

  private static void count(BuildContext build, ModelNode model) {
    build.recorder().of(model).computed(1);
    build.recorder().listener().advanced(model.name(), 1);
  }
}
