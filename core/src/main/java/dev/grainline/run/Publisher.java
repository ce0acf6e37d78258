package dev.grainline.run;

import com.google.gson.JsonObject;
import dev.grainline.check.Auditor;
import dev.grainline.check.Finding;
import dev.grainline.check.Quarantine;
import dev.grainline.check.Subject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Write;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.sql.Column;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The one build path: stage, audit, mark dependents stale, publish, mark clean. Dependents are
 * marked first, so a kill at any point can cause rework and never a wrong result.
 */
final class Publisher {
  /** What became of a range. */
  sealed interface Result {}

  /** It passed; unless this was a trial, it is published. */
  record Passed(long rows) implements Result {}

  /** Tests failed in some of its partitions, and nothing is published. */
  record Refused(List<Staging> stagings) implements Result {
    /** The same, with only what was found in some of the partitions. */
    Refused only(IntervalSet times) {
      return new Refused(
          stagings.stream()
              .map(
                  each ->
                      new Staging(
                          each.to(),
                          each.columns(),
                          each.rows(),
                          each.rejected(),
                          each.findings().stream()
                              .filter(
                                  finding -> times.overlaps(IntervalSet.of(finding.partition())))
                              .toList()))
              .toList());
    }

    IntervalSet partitions() {
      return IntervalSet.of(
          stagings.stream()
              .flatMap(staging -> staging.findings().stream())
              .filter(Finding::blocks)
              .map(Finding::partition)
              .toList());
    }
  }

  /** A statement failed, and nothing is published. */
  record Broken(ModelNode model, GrainlineException error) implements Result {}

  /** One model's staged rows, and what its tests found in them. */
  record Staging(
      Destination to, List<Column> columns, long rows, long rejected, List<Finding> findings) {}

  private final Warehouse warehouse;
  private final Journal journal;
  private final Bench bench;
  private final List<Destination> destinations;

  Publisher(Warehouse warehouse, Journal journal, Bench bench, List<Destination> destinations) {
    this.warehouse = warehouse;
    this.journal = journal;
    this.bench = bench;
    this.destinations = destinations;
  }

  /**
   * Builds a range of every destination, all or none.
   *
   * @param open the range's last partition, if it is not ready
   * @param isTrial whether to stop after the audit
   */
  Result publish(Interval range, Optional<Interval> open, boolean isTrial) {
    warehouse.provenance().start();
    try (Publication publication = bench.session().begin()) {
      List<Staging> stagings = new ArrayList<>();
      for (Destination to : destinations) {
        try {
          stagings.add(stage(publication, to, range, open));
        } catch (GrainlineException error) {
          if (Pass.endsTheRun(error)) {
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
        commit(publication, stagings, range, open);
      }
      return new Passed(stagings.stream().mapToLong(Staging::rows).sum());
    } finally {
      bench.clearStandIns();
    }
  }

  /** Reports the tests that refused a range, and keeps their results. */
  void report(Refused refused) {
    List<Entry> entries = new ArrayList<>();
    for (Staging staging : refused.stagings()) {
      ModelNode model = staging.to().model();
      if (journal
          .judge(model, staging.findings().stream().filter(Finding::blocks).toList())
          .isEmpty()) {
        journal.of(model).blocked("another model of its publish_group failed");
      }
      entries.addAll(Audits.entry(model, model.checks(), staging.findings()));
    }
    bench.record(List.of(), entries);
  }

  private Staging stage(
      Publication publication, Destination to, Interval range, Optional<Interval> open) {
    ModelNode model = to.model();
    Context context =
        bench
            .context()
            .withSelf(to.storage().sql())
            .readyThrough(open.map(Interval::end).orElse(Interval.END));
    Rows rows = model.rows(context, range);
    Layout layout = to.layout(rows);
    Write.Scope scope = to.scope(context.time(), rows.columns(), range);
    IntervalSet earlier = Audits.earlier(warehouse.states().get(to.key()), range);
    IntervalSet settled = warehouse.states().get(to.key()).clean();
    BiFunction<String, String, Subject> subject =
        (written, table) ->
            new RowsUnderTest(
                model,
                context,
                rows.columns(),
                written,
                table,
                range,
                Availability.open(model, open),
                earlier,
                settled,
                true);

    String select = rows.select();
    long rejected = 0;
    Optional<Quarantine> quarantine = Quarantine.of(model.checks());
    if (quarantine.isPresent()) {
      String computed = bench.materialize(List.of(select), rows.columns());
      Subject all = subject.apply(computed, computed);
      select = quarantine.get().kept(all, bench.dialect());
      List<String> failing = List.of(quarantine.get().rejected(all, bench.dialect()));
      rejected =
          publication
              .stage(new Write(to.rejects(), rejectColumns(rows.columns()), layout, scope, failing))
              .count();
    }
    Publication.Staged staged =
        publication.stage(new Write(to.storage(), rows.columns(), layout, scope, List.of(select)));
    bench.standIn(model.ref(), to.visible(staged.table(), rows.columns()));
    List<Finding> findings =
        Auditor.audit(
            bench.session(), subject.apply(staged.rows(), staged.table()), model.checks());
    return new Staging(to, rows.columns(), staged.count(), rejected, findings);
  }

  static List<Column> rejectColumns(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(Quarantine.FAILED_TESTS)).toList();
  }

  private void commit(
      Publication publication, List<Staging> stagings, Interval range, Optional<Interval> open) {
    IntervalSet times = IntervalSet.of(range);
    List<Update> before = new ArrayList<>();
    List<Update> after = new ArrayList<>();
    for (Staging staging : stagings) {
      if (staging.to().model().calendar().isPresent()) {
        markPartitions(staging.to(), range, open, before);
        after.add(staging.to().update(state -> state.cleaned(times, open)));
      } else {
        markWhole(staging, before, after);
      }
    }
    bench.record(before, List.of());
    publication.publish();
    List<Entry> entries = new ArrayList<>();
    for (Staging staging : stagings) {
      ModelNode model = staging.to().model();
      if (!staging.to().isReplacement()) {
        IntervalSet built = warehouse.states().get(model.ref()).built().union(times);
        entries.add(entry(bench, warehouse, staging.to(), times, built, staging.rows()));
      }
      entries.addAll(Audits.entry(model, model.checks(), staging.findings()));
    }
    bench.commit(publication, after, entries);
    for (Staging staging : stagings) {
      ModelNode model = staging.to().model();
      journal.of(model).published(range, staging.rows());
      journal.judge(model, staging.findings());
      if (staging.rejected() > 0) {
        journal.say(
            RunListener.Level.WARNING,
            model.name()
                + ": "
                + staging.rejected()
                + " failing row(s)"
                + model.calendar().map(calendar -> " of " + calendar.describe(range)).orElse("")
                + " went to "
                + warehouse.project().table(model).name()
                + RejectsNode.SUFFIX);
      }
    }
  }

  private void markPartitions(
      Destination to, Interval range, Optional<Interval> open, List<Update> before) {
    NodeState state = warehouse.states().get(to.key());
    Calendar calendar = to.model().calendar().orElseThrow();
    // A partition that only expired comes back as it was.
    IntervalSet changed =
        IntervalSet.of(range).minus(state.expired().minus(calendar.cover(state.stale())));
    if (!to.isReplacement()) {
      before.addAll(warehouse.states().changing(to.key(), changed, calendar.zone()));
    }
    IntervalSet following =
        to.model().recipe().isSequential() && !changed.isEmpty()
            ? state.built().intersect(Interval.from(range.end()))
            : IntervalSet.EMPTY;
    // An open partition is noted as such now, or a kill would leave it looking closed.
    before.add(
        to.update(
            current ->
                current.touched(changed).staleAt(following).withOpen(open.or(current::open))));
  }

  /** A table passes on the times at which its inputs changed; a re-timed one is compared later. */
  private void markWhole(Staging staging, List<Update> before, List<Update> after) {
    ModelNode model = staging.to().model();
    States states = warehouse.states();
    NodeState state = states.get(model.ref());
    String shape = staging.columns().toString();
    boolean isSame =
        Edit.of(model, states) == Edit.NONE
            && state.published().orElseThrow().shape().equals(shape);
    IntervalSet changed = isSame ? state.stale().union(IntervalSet.UNDATED) : IntervalSet.ALL;
    before.addAll(states.changing(model.ref(), changed, model.timing().zone()));
    before.add(
        staging
            .to()
            .update(
                current ->
                    current.staleAt(changed).change(old -> isSame ? old : old.withDefinition(""))));
    Published published = Edit.published(model, staging.to().table(), shape, states);
    after.add(
        staging
            .to()
            .update(
                current ->
                    current
                        .cleaned(IntervalSet.ALL, Optional.empty())
                        .with(published)
                        .withTests(Audits.fingerprint(model))
                        .staleAt(model.isRetimed() ? IntervalSet.UNDATED : IntervalSet.EMPTY)));
  }

  /** The ledger's note of a publish. */
  static Entry entry(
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
