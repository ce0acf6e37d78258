package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Obstacle;
import dev.grainline.plan.Planner;
import dev.grainline.plan.Rebuild;
import dev.grainline.plan.Want;
import dev.grainline.plan.Work;
import dev.grainline.project.Definitions;
import dev.grainline.project.Unit;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.compare.SequenceNarrowing;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.publish.LateEventNarrowing;
import dev.grainline.run.internal.publish.PublishHooks;
import dev.grainline.run.internal.publish.Publisher;
import dev.grainline.run.internal.publish.Replacements;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.table.ModelTables;
import dev.grainline.run.internal.table.PartitionExpiry;
import dev.grainline.run.internal.table.SchemaEvolution;
import dev.grainline.run.internal.table.TableNames;
import dev.grainline.run.internal.test.Retests;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds one unit of partitioned models: in place, or beside their tables after an edit. */
final class PartitionBuild {
  private final BuildContext build;
  private final Unit unit;
  private Want want;
  private final Bench bench;
  private final Calendar calendar;

  PartitionBuild(BuildContext build, Unit unit, Want want) {
    this.build = build;
    this.unit = unit;
    this.want = want;
    this.bench = build.bench();
    this.calendar = unit.first().calendar().orElseThrow();
  }

  /**
   * Does the work, and gives the plan that it followed; nothing if an input is not there at all.
   */
  Optional<Work> run() {
    Optional<Ref> absent = build.planner().absentInput(unit);
    if (absent.isPresent()) {
      block(FailureMessages.troubled(absent.get()));
      return Optional.empty();
    }
    for (ModelNode model : unit.members()) {
      build.forgetFailures(model.ref());
      TableNames.relocate(build, model);
      Edit edit = Edit.of(model, build.states());
      if (edit == Edit.UNKEEPABLE) {
        throw GrainlineException.failed(
            model.declared().at(ModelKeys.ON_CHANGE),
            "the history of "
                + model.name()
                + " is that of "
                + build.state(model).published().orElseThrow().structure()
                + ", and cannot go forward as "
                + Definitions.structure(model),
            "undo that edit, give the model a new name, or set on_change: rebuild");
      }
      if (model.edges().stream()
          .allMatch(
              edge ->
                  edge.mode() != Edge.Mode.OBSERVED
                      || build.availability().troubled(edge.input()).isEmpty())) {
        InputChanges.observe(build, model, want);
      } else {
        build.recorder().of(model).blocked("what it observes failed or is stale");
      }
      if (model.edges().stream()
          .allMatch(
              edge ->
                  edge.mode() != Edge.Mode.COMPARED
                      || build.availability().troubled(edge.input()).isEmpty())) {
        if (edit != Edit.NONE && (model.isRetimed() || build.states().lacksIdentity(model.ref()))) {
          bench.record(new Update(model.ref(), state -> state));
        }
        InputChanges.compare(build, model, edit != Edit.NONE);
      }
    }
    boolean isReplaced =
        unit.members().stream()
            .anyMatch(
                model ->
                    Edit.of(model, build.states()) == Edit.REBUILD
                        && ModelTables.hasRows(build.state(model)));
    return Optional.of(isReplaced ? replace() : inPlace());
  }

  private Work inPlace() {
    List<Destination> own =
        unit.members().stream().map(model -> Destination.own(model, build.project())).toList();
    Set<Ref> created = new HashSet<>();
    for (Destination to : own) {
      Replacements.drop(build, to.model());
      Edit edit = Edit.of(to.model(), build.states());
      if (edit == Edit.NEW || edit == Edit.REBUILD) {
        ModelTables.createAnew(build, to, shape(to));
        created.add(to.key());
      } else if (edit == Edit.FORWARD) {
        SchemaEvolution.evolve(build, to, shape(to));
      }
      if (edit != Edit.NONE) {
        build.warnOfWithheld(to.model());
      }
      want = want.also(ChainStarts.mark(build, to, want));
      PartitionExpiry.trim(build, to);
    }
    Work work = build.planner().plan(unit, states(own), want, IntervalSet.EMPTY);
    if (!work.ranges().isEmpty()) {
      for (Destination to : own) {
        Rows shape = shape(to);
        if (!build
            .state(to.model())
            .published()
            .orElseThrow()
            .shape()
            .equals(shape.columns().toString())) {
          if (!Edit.goesForward(to.model())) {
            return replace();
          }
          SchemaEvolution.evolve(build, to, shape);
        }
        if (!created.contains(to.key())) {
          SchemaEvolution.loosen(build, to, shape);
        }
      }
    }
    if (LateEventNarrowing.settle(build, unit, want, work)
        || SequenceNarrowing.settle(build, unit, want, work)) {
      work = build.planner().plan(unit, states(own), want, IntervalSet.EMPTY);
    }
    keep(own, work.kept());
    Retests retests = new Retests(build, unit, work.ranges());
    build(own, work);
    retests.run();
    return work;
  }

  /** Builds new tables beside the old, which stay whole until all that they had is there again. */
  private Work replace() {
    unit.members().forEach(this::refuseIfItGoesForward);
    List<Destination> beside =
        unit.members().stream()
            .map(model -> Destination.replacement(model, build.project()))
            .toList();
    List<Rows> shapes = new ArrayList<>();
    IntervalSet owed = IntervalSet.EMPTY;
    IntervalSet unsensed = IntervalSet.EMPTY;
    boolean hadPartitions = true;
    for (Destination to : beside) {
      Rows shape = shape(to);
      Rebuild rebuild =
          Rebuild.of(
              to.model(),
              build.states(),
              build.availability(),
              to.table(),
              shape.columns().toString());
      refuseIfIrreplaceable(to.model(), rebuild);
      Replacements.create(build, to, shape, rebuild.initial());
      build.warnOfWithheld(to.model());
      want = want.also(ChainStarts.mark(build, to, want));
      shapes.add(shape);
      owed = owed.union(rebuild.owed());
      unsensed = unsensed.union(rebuild.unsensed());
      hadPartitions &=
          build.state(to.model()).published().map(Published::hasPartitions).orElse(true);
    }
    Work work = build.planner().plan(unit, states(beside), want.also(owed), unsensed);
    if (Retests.markStale(build, beside, work.ranges())) {
      work = build.planner().plan(unit, states(beside), want.also(owed), unsensed);
    }
    IntervalSet failed = build(beside, work);
    boolean isHeldUp =
        work.waiting().overlaps(owed)
            && (work.obstacle(Obstacle.Cause.TROUBLED).isPresent() || !work.revivals().isEmpty());
    IntervalSet unfinished = unit.isSequential() ? failed.onward() : failed;
    if (isHeldUp || unfinished.overlaps(hadPartitions ? owed : IntervalSet.ALL)) {
      for (ModelNode model : unit.members()) {
        build.availability().hold(model.ref());
        build.recorder().of(model).unpublished();
        if (work.revivals().isEmpty()) {
          build
              .recorder()
              .say(
                  RunListener.Level.WARNING,
                  model.name() + ": the rebuild is not complete, so the old table stays as it was");
        }
      }
    } else {
      Replacements.swap(build, beside, shapes, want);
    }
    return work;
  }

  /** A group is rebuilt whole, which a member that keeps its history cannot be. */
  private void refuseIfItGoesForward(ModelNode model) {
    if (Edit.goesForward(model)
        && ModelTables.hasRows(build.state(model))
        && Edit.of(model, build.states()) != Edit.REBUILD) {
      throw GrainlineException.failed(
          model.declared().at(ModelKeys.ON_CHANGE),
          model.name()
              + " keeps its history, and another model of its publish_group has changed, which would rebuild them all",
          "give the whole group one on_change, or run once without the publish_group");
    }
  }

  private void refuseIfIrreplaceable(ModelNode model, Rebuild rebuild) {
    IntervalSet lost =
        build.planner().irreplaceable(new Unit(List.of(model)), List.of(rebuild.initial()));
    IntervalSet needed = lost.intersect(rebuild.owed()).minus(rebuild.initial().expired());
    if (!needed.isEmpty()) {
      throw GrainlineException.failed(
          model.declared().origin(),
          model.name()
              + " has changed, but "
              + calendar.describe(needed)
              + " cannot be rebuilt: it needs rows that have expired under a retention",
          "nothing was changed; keep the history with on_change: forward, or give the model a later start");
    }
  }

  private IntervalSet build(List<Destination> destinations, Work work) {
    if (work.ranges().isEmpty()) {
      return IntervalSet.EMPTY;
    }
    PublishHooks.before(build, unit.members());
    for (Destination to : destinations) {
      if (EnvironmentSeeds.isDue(build, to.model(), work.ranges().start())) {
        EnvironmentSeeds.plant(build, to, shape(to), work.ranges().start());
      }
      if (!to.isReplacement()) {
        bench.changing(to.key(), changedBeyond(to.model(), work.ranges()));
      }
    }
    Publisher publisher = new Publisher(build, destinations, want);
    IntervalSet failed =
        new RangeBuilder(
                unit,
                build.recorder(),
                publisher,
                work,
                Planner.previousEnd(unit, states(destinations)),
                build.project().target().adapter())
            .build();
    destinations.forEach(to -> build.markFailed(to.key(), failed));
    IntervalSet built = work.ranges().minus(unit.isSequential() ? failed.onward() : failed);
    destinations.forEach(to -> new OverwrittenDs(build, to).check(built));
    IntervalSet closed = built.minus(Availability.open(unit.first(), work.open()));
    unit.members().forEach(model -> MissingExtracts.afterBuild(build, model, closed));
    if (calendar.count(failed) > 1) {
      build
          .recorder()
          .say(
              RunListener.Level.ERROR,
              unit.first().name() + ": not published: " + calendar.describe(failed));
    }
    return failed;
  }

  /**
   * What building some partitions changes outside their own times. A model's last state stands for
   * all time after its end, and a table that reads expired partitions must take them in again.
   */
  private IntervalSet changedBeyond(ModelNode model, IntervalSet ranges) {
    Interval span = model.timing().span();
    if (model.recipe().hasStateAsOf() && span.hasEnd() && !ranges.end().isBefore(span.end())) {
      return IntervalSet.of(Interval.from(span.end()));
    }
    return ranges.overlaps(build.state(model).expired()) ? IntervalSet.UNDATED : IntervalSet.EMPTY;
  }

  private void keep(List<Destination> own, IntervalSet kept) {
    if (!kept.isEmpty()) {
      build
          .recorder()
          .say(
              RunListener.Level.WARNING,
              unit.first().name()
                  + ": an input changed, but "
                  + calendar.describe(kept)
                  + " stays as it is: it needs rows that have expired");
      bench.record(
          own.stream().map(to -> to.update(state -> state.settled(kept))).toList(), List.of());
    }
  }

  /** The model's columns, from the query for its first partition. Later members read the same. */
  private Rows shape(Destination to) {
    ModelNode model = to.model();
    Context context =
        model.recipe() instanceof ChainedRecipe
            ? ChainedRecipe.forColumns(bench.context())
            : bench.context();
    Rows rows = model.rows(context, model.firstPartition());
    if (unit.members().size() > 1) {
      bench.standIn(model.ref(), to.visible(Sql.subquery(rows.select()), rows.columns()));
    }
    return rows;
  }

  private List<NodeState> states(List<Destination> destinations) {
    return destinations.stream().map(to -> build.states().get(to.key())).toList();
  }

  /** Nothing can be built; that is worth saying only of a model that has something to do. */
  private void block(String reason) {
    for (ModelNode model : unit.members()) {
      build.recorder().of(model).blocked(reason);
      if (Edit.of(model, build.states()) != Edit.NONE) {
        build.availability().hold(model.ref());
      }
    }
  }
}
