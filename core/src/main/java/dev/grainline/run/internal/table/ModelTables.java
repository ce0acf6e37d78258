package dev.grainline.run.internal.table;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Sources;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates and drops the tables of models, keeping the ledger in step. */
public final class ModelTables {
  private ModelTables() {}

  public static boolean hasRows(NodeState state) {
    return !state.built().isEmpty();
  }

  /** Creates the empty table of a partitioned model that has no rows to keep. */
  public static void createAnew(BuildContext build, Destination to, Rows shape) {
    ModelNode model = to.model();
    Optional<Published> before = build.state(model).published();
    if (before.isEmpty()) {
      TableNames.requireFree(build, model, to.table());
    }
    Published published =
        Edit.published(model, to.table(), shape.columns().toString(), build.states());
    Session session = build.bench().session();
    Update anew =
        to.update(state -> NodeState.unbuilt(state.identity()).with(published.withDefinition("")));
    Update created = to.update(state -> state.with(published).withTests(Audits.fingerprint(model)));
    if (before.isEmpty()
        && madeInOneTransaction(
            build,
            () -> session.recreate(() -> create(build, to, shape)),
            List.of(anew, created))) {
      return;
    }
    // The ledger claims the name first, so that a kill leaves no table that looks like a
    // stranger's.
    build
        .bench()
        .changing(model.ref(), before.isEmpty() ? IntervalSet.EMPTY : IntervalSet.UNDATED, anew);
    session.recreate(
        () -> {
          before.ifPresent(old -> drop(session, old));
          create(build, to, shape);
        });
    build.bench().record(created);
  }

  /** Creates a model's view, and records it as yet to be tested. */
  public static void createView(
      BuildContext build, ModelNode model, Published view, String select) {
    Session session = build.bench().session();
    List<Update> claim = claimIfNew(build.states(), session, model, view);
    Update created =
        new Update(
            model.ref(),
            state ->
                state
                    .cleaned(IntervalSet.ALL, Optional.empty())
                    .staleAt(IntervalSet.ALL)
                    .with(view));
    if (!claim.isEmpty()
        && madeInOneTransaction(
            build, () -> session.createView(view.table(), select), List.of(created))) {
      return;
    }
    build.bench().record(claim, List.of());
    session.createView(view.table(), select);
    build.bench().record(created);
  }

  /**
   * What to record before a new view or table takes a free name with no transaction, so that a kill
   * leaves nothing there that looks like a stranger's.
   */
  public static List<Update> claimIfNew(
      States states, Session session, ModelNode model, Published made) {
    return states.get(model.ref()).published().isPresent() || session.exists(made.table())
        ? List.of()
        : List.of(new Update(model.ref(), state -> state.with(made.withDefinition(""))));
  }

  /**
   * Makes something and records it, together. With no transactions it does neither, and says so.
   */
  private static boolean madeInOneTransaction(
      BuildContext build, Runnable making, List<Update> updates) {
    try (Publication publication = build.bench().session().begin()) {
      if (!publication.isTransaction()) {
        return false;
      }
      making.run();
      publication.publish();
      build.bench().commit(publication, updates, List.of());
      return true;
    }
  }

  /** Drops the tables that a model had beside its own, and has no more. */
  public static void dropLeftovers(BuildContext build, ModelNode model, Published old) {
    Session session = build.bench().session();
    if (old.form() == Timing.Form.CURRENT && model.timing().form() != Timing.Form.CURRENT) {
      session.drop(old.storage());
    }
    if (!model.quarantines() && !old.definition().equals(Edit.definition(model, build.states()))) {
      dropRejects(session, old.table());
    }
  }

  /** Drops a model's table with those beside it. */
  public static void drop(Session session, Published published) {
    Stream.of(published.table(), published.storage()).distinct().forEach(session::drop);
    dropRejects(session, published.table());
  }

  /** Drops the rejects of a model's table; not those of a source that has the same name. */
  static void dropRejects(Session session, TableName table) {
    RejectsNode.beside(table, session).ifPresent(session::drop);
  }

  /**
   * Frees the name of a model's rejects, where a source has it and this run has not read that
   * source. Its rows stay in the import, where their readers find them.
   */
  public static void claimRejects(BuildContext build, TableName table) {
    Session session = build.bench().session();
    Places places = build.project().places();
    if (table.schema().equalsIgnoreCase(places.schema())) {
      Sources.rejectsTable(places, Ref.source(table.name()), session).ifPresent(session::drop);
    }
  }

  /** Creates the table of a model's rejects, unless it has one. */
  static void createRejects(BuildContext build, Destination to, Rows shape) {
    claimRejects(build, to.table());
    refuseToReplaceRejects(build, to.model());
    build
        .bench()
        .session()
        .create(to.rejects(), Destination.rejectColumns(shape.columns()), to.layout(shape));
  }

  /** A source of another target, or anyone at all, may have a table of that name. */
  private static void refuseToReplaceRejects(BuildContext build, ModelNode model) {
    Session session = build.bench().session();
    Places places = build.project().places();
    TableName table = build.project().table(model);
    TableName rejects = table.withSuffix(RejectsNode.SUFFIX);
    if (session.exists(rejects)
        && RejectsNode.beside(table, session).isEmpty()
        && !(table.schema().equalsIgnoreCase(places.schema())
            && Sources.rejectsTable(places, Ref.source(table.name()), session).isPresent())) {
      throw GrainlineException.failed(
          Location.of(model.declared().path()),
          rejects + " exists, and does not hold the rejects of " + model.name(),
          "drop or rename it, or set another alias or schema");
    }
  }

  public static void create(BuildContext build, Destination to, Rows shape) {
    Session session = build.bench().session();
    session.create(to.storage(), shape.columns(), to.layout(shape));
    if (to.model().quarantines()) {
      createRejects(build, to, shape);
    }
    if (to.model().timing().form() == Timing.Form.CURRENT && !to.isReplacement()) {
      showCurrent(build.bench(), to.table());
    }
  }

  public static void showCurrent(Bench bench, TableName view) {
    TableName history = Published.storage(view, Timing.Form.CURRENT);
    bench
        .session()
        .createView(
            view, Versions.current(history.sql(), bench.session().columns(history).orElseThrow()));
  }
}
