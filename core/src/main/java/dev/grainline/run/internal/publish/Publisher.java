package dev.grainline.run.internal.publish;

import com.google.gson.JsonObject;
import dev.grainline.check.Auditor;
import dev.grainline.check.Finding;
import dev.grainline.check.Guard;
import dev.grainline.check.Quarantine;
import dev.grainline.check.Subject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Publication;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Want;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.build.RangeQuery;
import dev.grainline.run.internal.compare.NewRows;
import dev.grainline.run.internal.compare.ReaderMarks;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.table.ModelTables;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.run.internal.test.RowsUnderTest;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The one build path: stage, audit, mark stale the dependents that it changes, publish, mark clean.
 * Dependents are marked first, so a kill at any point can cause rework and never a wrong result.
 *
 * <p>Where staged rows would be written twice, new partitions whose tests a {@link Guard} covers
 * are computed, tested and published by one statement. If that fails, they take the whole path.
 */
public final class Publisher {
  /** What became of a range. */
  public sealed interface Result {}

  /** It passed; unless this was a trial, it is published. */
  public record Passed(long rows) implements Result {}

  /** Tests failed in some of its partitions, and nothing is published. */
  public record Refused(List<Staging> stagings) implements Result {
    /** The same, with only what was found in some of the partitions. */
    public Refused only(IntervalSet times) {
      return new Refused(
          stagings.stream()
              .map(
                  each ->
                      new Staging(
                          each.to(),
                          each.written(),
                          each.rows(),
                          each.rejected(),
                          each.findings().stream()
                              .filter(
                                  finding -> times.overlaps(IntervalSet.of(finding.partition())))
                              .toList()))
              .toList());
    }

    public IntervalSet partitions() {
      return IntervalSet.of(
          stagings.stream()
              .flatMap(staging -> staging.findings().stream())
              .filter(Finding::blocks)
              .map(Finding::partition)
              .toList());
    }
  }

  /** A statement failed, and nothing is published. */
  public record Broken(ModelNode model, GrainlineException error) implements Result {}

  /** One model's staged rows, and what its tests found in them. */
  record Staging(
      Destination to, NewRows written, long rows, long rejected, List<Finding> findings) {}

  private final Warehouse warehouse;
  private final RunRecorder recorder;
  private final Bench bench;
  private final List<Destination> destinations;
  private final ReaderMarks readers;
  private boolean mayGuard = true;

  public Publisher(BuildContext build, List<Destination> destinations, Want want) {
    this.warehouse = build.warehouse();
    this.recorder = build.recorder();
    this.bench = build.bench();
    this.readers = new ReaderMarks(build, want);
    this.destinations = destinations;
  }

  /**
   * Builds some partitions of every destination, all or none.
   *
   * @param open the range's last partition, if it is not ready
   * @param isTrial whether to stop after the audit
   */
  public Result publish(IntervalSet range, Optional<Interval> open, boolean isTrial) {
    Result result;
    try {
      result = attempt(range, open, isTrial);
    } catch (ReaderMarks.Uncompared again) {
      result = attempt(range, open, isTrial);
    }
    if (result instanceof Broken broken) {
      bench.widenSumsFor(broken.error(), broken.model());
    } else if (result instanceof Passed && !isTrial && !destinations.get(0).isReplacement()) {
      Exports.capture(warehouse, bench, destinations.stream().map(Destination::model).toList());
    }
    return result;
  }

  private Result attempt(IntervalSet range, Optional<Interval> open, boolean isTrial) {
    warehouse.provenance().start();
    if (!isTrial && canGuard(range)) {
      Optional<Result> result = guarded(destinations.get(0), range, open);
      if (result.isPresent()) {
        return result.get();
      }
      mayGuard = false;
    }
    try (Publication publication = bench.session().begin()) {
      List<Staging> stagings = new ArrayList<>();
      for (Destination to : destinations) {
        try {
          stagings.add(stage(publication, RangeQuery.of(bench, to, state(to), range, open)));
        } catch (GrainlineException error) {
          if (Attempts.endsTheRun(error)) {
            throw error;
          }
          return new Broken(to.model(), error);
        }
      }
      Refused refused = new Refused(stagings);
      if (!refused.partitions().isEmpty()) {
        return refused;
      }
      if (!isTrial) {
        List<LedgerUpdates> marks =
            stagings.stream().map(each -> marks(publication, each, range, open)).toList();
        List<Update> before = marks.stream().flatMap(each -> each.before().stream()).toList();
        if (!publication.isTransaction()) {
          bench.record(
              Stream.concat(before.stream(), stagings.stream().flatMap(this::claim)).toList(),
              List.of());
          before = List.of();
        }
        publication.publish();
        commit(
            publication,
            stagings,
            range,
            new LedgerUpdates(
                before, marks.stream().flatMap(each -> each.after().stream()).toList()));
      }
      return new Passed(stagings.stream().mapToLong(Staging::rows).sum());
    } finally {
      bench.clearStandIns();
    }
  }

  /** How many rows a range would have; nothing if it fails, which building it then narrows down. */
  public OptionalLong count(Interval range) {
    Destination to = destinations.get(0);
    try {
      Rows rows =
          RangeQuery.of(bench, to, state(to), IntervalSet.of(range), Optional.empty()).rows();
      return OptionalLong.of(
          bench.session().query("SELECT count(*) FROM " + rows.as("counted")).get(0).number(0));
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      return OptionalLong.empty();
    }
  }

  /** Reports the tests that refused a range, and keeps their results. */
  public void report(Refused refused) {
    List<Entry> entries = new ArrayList<>();
    for (Staging staging : refused.stagings()) {
      ModelNode model = staging.to().model();
      if (recorder
          .judge(model, staging.findings().stream().filter(Finding::blocks).toList())
          .isEmpty()) {
        recorder.of(model).blocked("another model of its publish_group failed");
      }
      List<Finding> blocking =
          refused.stagings().stream()
              .flatMap(each -> each.findings().stream())
              .filter(Finding::blocks)
              .toList();
      entries.addAll(
          Audits.entry(model, model.checks(), Audits.partitions(blocking), staging.findings()));
    }
    bench.record(List.of(), entries);
  }

  /** Whether the range lies after all that is built of one model, whose tests may be covered. */
  private boolean canGuard(IntervalSet range) {
    Destination to = destinations.get(0);
    ModelNode model = to.model();
    return mayGuard
        && warehouse.sources().sample().isEmpty()
        && destinations.size() == 1
        && model.calendar().isPresent()
        && !model.timing().keepsVersions()
        && state(to).built().intersect(Interval.from(range.start())).isEmpty()
        && Guard.covers(model.checks(), model.recipe().groupsByGrain());
  }

  /** Publishes in one write; or gives nothing, and leaves the table and its state as they were. */
  private Optional<Result> guarded(Destination to, IntervalSet range, Optional<Interval> open) {
    NodeState was = state(to);
    try (Publication publication = bench.session().begin()) {
      if (!publication.copiesStaged()) {
        return Optional.empty();
      }
      LedgerUpdates marks =
          LedgerUpdates.ofPartitions(
              warehouse.states(), to, range, open, times -> readers.all(to.model(), times));
      Staging staging;
      try {
        RangeQuery draft = RangeQuery.of(bench, to, was, range, open);
        Subject subject =
            draft.subject(
                RowsUnderTest.asStored(draft.rows(), bench.dialect()), to.storage().sql());
        if (!Guard.covers(to.model().checks(), subject.isUniqueByGrain())) {
          return Optional.empty();
        }
        String select = Guard.select(bench.dialect(), subject, to.model().checks());
        LongSupplier count = publication.stageUnread(draft.write(select));
        bench.record(marks.before(), List.of());
        publication.publish();
        String table = to.storage().sql();
        NewRows written =
            new NewRows(to.model(), draft.rows().columns(), table, table, Optional.empty());
        staging = new Staging(to, written, count.getAsLong(), 0, List.of());
      } catch (GrainlineException error) {
        if (Attempts.endsTheRun(error)) {
          throw error;
        }
        if (!state(to).equals(was)) {
          bench.record(
              to.update(now -> now.without(range).withFailed(was.failed()).withOpen(was.open())));
        }
        return Optional.empty();
      }
      commit(publication, List.of(staging), range, new LedgerUpdates(List.of(), marks.after()));
      return Optional.of(new Passed(staging.rows()));
    }
  }

  private NodeState state(Destination to) {
    return warehouse.states().get(to.key());
  }

  private Staging stage(Publication publication, RangeQuery draft) {
    Destination to = draft.to();
    ModelNode model = to.model();
    List<Column> columns = draft.rows().columns();
    String select = draft.rows().select();
    Optional<Publication.Staged> rejects = Optional.empty();
    Optional<Quarantine> quarantine = Quarantine.of(model.checks());
    if (quarantine.isPresent()) {
      String computed = bench.materialize(List.of(select), columns);
      Subject all = draft.subject(computed, computed);
      select = quarantine.get().kept(all, bench.dialect());
      rejects =
          Optional.of(
              publication.stage(
                  draft.writeRejects(quarantine.get().rejected(all, bench.dialect()))));
    }
    Publication.Staged staged = publication.stage(draft.write(select));
    bench.standIn(model.ref(), to.visible(staged.table(), columns));
    List<Finding> findings =
        Auditor.audit(
            bench.session(),
            draft.subject(staged.rows(), staged.table()),
            bench.applicable(model, model.checks()));
    return new Staging(
        to,
        new NewRows(
            model, columns, staged.rows(), staged.table(), rejects.map(Publication.Staged::rows)),
        staged.count(),
        rejects.map(Publication.Staged::count).orElse(0L),
        findings);
  }

  /** A partitioned table has claimed its name when it was made. */
  private Stream<Update> claim(Staging staging) {
    Destination to = staging.to();
    if (state(to).published().isPresent()) {
      return Stream.empty();
    }
    Published made =
        Edit.published(
            to.model(), to.table(), staging.written().columns().toString(), warehouse.states());
    return ModelTables.claimIfNew(warehouse.states(), bench.session(), to.model(), made).stream();
  }

  private LedgerUpdates marks(
      Publication publication, Staging staging, IntervalSet range, Optional<Interval> open) {
    Function<IntervalSet, List<Update>> reached =
        times -> readers.ofWrite(publication, staging.written(), times);
    return staging.to().model().calendar().isPresent()
        ? LedgerUpdates.ofPartitions(warehouse.states(), staging.to(), range, open, reached)
        : LedgerUpdates.ofWhole(
            warehouse.states(), staging.to(), staging.written().columns(), reached);
  }

  /** Records what was published, with the marks that are left to make, and says so. */
  private void commit(
      Publication publication, List<Staging> stagings, IntervalSet times, LedgerUpdates left) {
    List<Entry> entries = new ArrayList<>();
    for (Staging staging : stagings) {
      ModelNode model = staging.to().model();
      if (!staging.to().isReplacement()) {
        IntervalSet built = warehouse.states().get(model.ref()).built().union(times);
        entries.add(entry(bench, warehouse, staging.to(), times, built, staging.rows()));
      }
      entries.addAll(Audits.entry(model, model.checks(), times, staging.findings()));
    }
    bench.commit(publication, left.before(), left.after(), entries);
    for (Staging staging : stagings) {
      ModelNode model = staging.to().model();
      recorder.of(model).published(times, staging.rows());
      recorder.judge(model, staging.findings());
      if (staging.rejected() > 0) {
        recorder.say(
            RunListener.Level.WARNING,
            model.name()
                + ": "
                + staging.rejected()
                + " failing row(s)"
                + model.calendar().map(calendar -> " of " + calendar.describe(times)).orElse("")
                + " went to "
                + warehouse.project().table(model).name()
                + RejectsNode.SUFFIX);
      }
    }
  }

  /** The ledger's note of a publish. */
  public static Entry entry(
      Bench bench,
      Warehouse warehouse,
      Destination to,
      IntervalSet times,
      IntervalSet built,
      long rows) {
    JsonObject body = new JsonObject();
    body.add("ranges", StateJson.write(times));
    body.addProperty(
        "partitions", to.model().calendar().map(calendar -> calendar.count(times)).orElse(1L));
    body.addProperty("rows", rows);
    body.addProperty("definition", Edit.definition(to.model(), warehouse.states()));
    body.add("built", StateJson.write(built));
    bench
        .session()
        .storage()
        .version(to.storage())
        .ifPresent(version -> body.addProperty("version", version));
    warehouse
        .provenance()
        .get()
        .ifPresent(
            stamp -> {
              body.addProperty("commit", stamp.commit());
              body.addProperty("dirty", stamp.isDirty());
            });
    return new Entry(Entry.PUBLISH, to.model().ref(), body);
  }
}
