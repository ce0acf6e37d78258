package dev.grainline.run.internal.table;

import dev.grainline.engine.Publication;
import dev.grainline.engine.TimeSql;
import dev.grainline.engine.Write;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.model.ModelKeys;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Retention;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.publish.TableVersions;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** Drops partitions: those past a model's retention, and those that it no longer covers. */
public final class PartitionExpiry {
  private PartitionExpiry() {}

  public static boolean appliesTo(ModelNode model) {
    return model.calendar().isPresent() && model.declared().find(ModelKeys.RETENTION).isPresent();
  }

  /** Drops what is past the model's retention, and tells whether there was anything. */
  public static boolean expire(BuildContext build, ModelNode model) {
    // A run that is reading the model would take the dropped partitions for empty.
    if (Edit.of(model, build.states()) != Edit.NONE
        || build.warehouse().ledger().isReadByOthers(model.ref())) {
      return false;
    }
    Retention.comparingReader(build.project(), model)
        .ifPresent(
            reader ->
                build
                    .recorder()
                    .say(
                        RunListener.Level.WARNING,
                        model.name()
                            + ": nothing expires, because "
                            + reader.name()
                            + " is re-timed from it, and would lose the rows that did"
                            + "\n  set the retention on "
                            + reader.name()
                            + " instead"));
    IntervalSet due =
        Retention.expiring(build.project(), model, build.states(), build.availability());
    if (due.isEmpty()) {
      return false;
    }
    // They count as expired before they go, so that nothing can take them for empty.
    Destination at = new Destination(model, model.ref(), build.bench().table(model));
    build
        .bench()
        .changing(
            model.ref(),
            IntervalSet.UNDATED,
            at.update(state -> state.expiredAt(due).staleAt(due)));
    delete(build, at, due, state -> state.settled(due));
    build
        .recorder()
        .say(
            RunListener.Level.INFO,
            model.name() + ": expired " + model.calendar().orElseThrow().describe(due));
    return true;
  }

  /** Drops what lies past the model's end, and an open partition that it no longer builds. */
  public static void trim(BuildContext build, Destination to) {
    ModelNode model = to.model();
    NodeState state = build.state(model);
    if (model.timing().keepsVersions()) {
      return;
    }
    Calendar calendar = model.calendar().orElseThrow();
    IntervalSet ended = Retention.pastEnd(model, state, build.availability());
    IntervalSet kept =
        state
            .built()
            .intersect(Interval.from(model.timing().span().end()))
            .minus(ended)
            .minus(state.expired());
    if (!kept.isEmpty()) {
      build
          .recorder()
          .say(
              RunListener.Level.WARNING,
              model.name()
                  + ": "
                  + calendar.describe(kept)
                  + " is past its end, and stays: it was built from rows that have expired");
    }
    IntervalSet surplus =
        ended.union(model.isPartial() ? IntervalSet.EMPTY : Availability.open(model, state.open()));
    if (!surplus.isEmpty()) {
      IntervalSet changed = model.recipe().hasStateAsOf() ? surplus.onward() : surplus;
      build.bench().changing(model.ref(), changed, to.update(current -> current.staleAt(surplus)));
      delete(build, to, surplus, current -> current.without(surplus));
    }
    if (!ended.isEmpty()) {
      build
          .recorder()
          .say(
              RunListener.Level.INFO,
              model.name() + ": dropped " + calendar.describe(ended) + ", past its end");
    }
  }

  private static void delete(
      BuildContext build, Destination at, IntervalSet times, UnaryOperator<NodeState> after) {
    Bench bench = build.bench();
    Column ds = TimeSql.dsColumn(at.model().timing().size().orElseThrow());
    String condition = bench.context().time().withinAny(ds, times.intervals());
    try (Publication publication = bench.session().begin()) {
      for (TableName table :
          at.model().quarantines() ? List.of(at.storage(), at.rejects()) : List.of(at.storage())) {
        List<Column> columns = bench.session().columns(table).orElseThrow();
        publication.stage(
            new Write(
                table,
                columns,
                at.layout(new Rows("", columns)),
                new Write.Slice(ds.name(), condition, false),
                List.of()));
      }
      publication.publish();
      bench.commit(
          publication,
          List.of(at.update(after)),
          TableVersions.entry(build.warehouse(), bench, at.model()));
    }
  }
}
