package dev.grainline.run.internal.publish;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.plan.Want;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.compare.NewRows;
import dev.grainline.run.internal.compare.ReaderMarks;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.table.ModelTables;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The tables that are built beside those of edited models, and then take their place. */
public final class Replacements {
  private Replacements() {}

  /**
   * Creates the table that will replace a model's, unless an earlier run has begun that very one.
   */
  public static void create(BuildContext build, Destination to, Rows shape, NodeState initial) {
    NodeState begun = build.states().get(to.key());
    String tests = Audits.fingerprint(to.model());
    if (begun
            .published()
            .map(each -> each.withGrants(""))
            .equals(initial.published().map(each -> each.withGrants("")))
        && begun.tests().equals(tests)) {
      build.forgetFailures(to.key());
      return;
    }
    drop(build, to.model());
    ModelTables.drop(build.bench().session(), initial.published().orElseThrow());
    ModelTables.create(build, to, shape);
    build.bench().record(to.update(unused -> initial.withTests(tests)));
  }

  /** Drops what a rebuild left that is no longer wanted. */
  public static void drop(BuildContext build, ModelNode model) {
    Ref key = States.rebuildOf(model.ref());
    build
        .states()
        .get(key)
        .published()
        .ifPresent(
            left -> {
              // A run that was killed in mid-swap may have left the model's view reading it.
              build
                  .state(model)
                  .published()
                  .filter(own -> own.form() == Timing.Form.CURRENT && own.definition().isEmpty())
                  .filter(own -> build.bench().session().columns(own.storage()).isPresent())
                  .ifPresent(own -> ModelTables.showCurrent(build.bench(), own.table()));
              build.bench().record(Update.forget(key));
              ModelTables.drop(build.bench().session(), left);
            });
  }

  /** Puts finished replacements in the place of the models' tables, together. */
  public static void swap(
      BuildContext build, List<Destination> finished, List<Rows> shapes, Want want) {
    Bench bench = build.bench();
    List<Optional<Published>> before =
        finished.stream().map(from -> build.state(from.model()).published()).toList();
    List<Update> after = new ArrayList<>();
    List<Entry> entries = new ArrayList<>();
    List<TableName> copied = new ArrayList<>();
    ReaderMarks readers = new ReaderMarks(build, want);
    List<List<Update>> marks = new ArrayList<>();
    for (int i = 0; i < finished.size(); i++) {
      marks.add(marks(build, readers, finished.get(i), shapes.get(i)));
    }
    try (Publication publication = bench.session().begin()) {
      for (int i = 0; i < finished.size(); i++) {
        Destination from = finished.get(i);
        Destination to = Destination.own(from.model(), build.project());
        NodeState built = build.states().get(from.key());
        bench.record(marks.get(i), List.of());
        Layout layout = to.layout(shapes.get(i));
        if (!publication.isTransaction()
            && from.model().timing().form() == Timing.Form.CURRENT
            && before.get(i).filter(old -> old.form() == Timing.Form.CURRENT).isPresent()) {
          copyBehindView(bench.session(), publication, from, to, layout);
          copied.add(from.storage());
        } else {
          publication.swap(from.storage(), to.storage(), layout);
        }
        if (from.model().quarantines()) {
          publication.swap(from.rejects(), to.rejects(), layout);
        }
        after.add(
            to.update(
                state ->
                    new NodeState(
                        state.identity(),
                        built.published().map(each -> each.at(to.table())),
                        built.built(),
                        built.stale(),
                        built.failed(),
                        built.expired(),
                        built.open(),
                        built.tests())));
        after.add(Update.forget(from.key()));
      }
      publication.publish();
      for (Destination from : finished) {
        Destination to = Destination.own(from.model(), build.project());
        if (from.model().timing().form() == Timing.Form.CURRENT) {
          ModelTables.showCurrent(bench, to.table());
        }
        IntervalSet built = build.states().get(from.key()).built();
        entries.add(
            Publisher.entry(
                bench,
                build.warehouse(),
                to,
                built,
                built,
                build.recorder().of(from.model()).result().rows()));
      }
      copied.forEach(bench.session()::drop);
      bench.commit(publication, after, entries);
    }
    bench.forgetColumns();
    for (int i = 0; i < finished.size(); i++) {
      ModelNode model = finished.get(i).model();
      before.get(i).ifPresent(old -> ModelTables.dropLeftovers(build, model, old));
    }
  }

  /** What is recorded before a swap: its readers' marks, and that the table may be either. */
  private static List<Update> marks(
      BuildContext build, ReaderMarks readers, Destination from, Rows shape) {
    ModelNode model = from.model();
    String table = from.storage().sql();
    Optional<String> rejects =
        Optional.of(from.rejects().sql()).filter(unused -> model.quarantines());
    List<Update> marks =
        new ArrayList<>(
            readers.ofReplacement(
                new NewRows(model, shape.columns(), table, table, rejects),
                build.states().get(from.key())));
    marks.add(new Update(model.ref(), state -> state.change(old -> old.withDefinition(""))));
    return marks;
  }

  /**
   * Without transactions, a history and the view of its current rows cannot change together, and
   * the old view may not fit the new columns. So the view reads the replacement while that is
   * copied.
   */
  private static void copyBehindView(
      Session session, Publication publication, Destination from, Destination to, Layout layout) {
    List<Column> columns = session.columns(from.storage()).orElseThrow();
    String finished = from.storage().sql();
    session.createView(to.table(), Versions.current(finished, columns));
    publication.stageUnread(
        new Write(
            to.storage(),
            columns,
            layout,
            new Write.Whole(),
            List.of("SELECT * FROM " + finished)));
  }
}
