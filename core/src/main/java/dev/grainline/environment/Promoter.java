package dev.grainline.environment;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.environment.PromotionPlan.Item;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Planner;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.publish.PublishHooks;
import dev.grainline.run.internal.publish.Publisher;
import dev.grainline.run.internal.publish.Replacements;
import dev.grainline.run.internal.publish.TableVersions;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.table.MissingTables;
import dev.grainline.run.internal.table.ModelTables;
import dev.grainline.run.internal.table.TableNames;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.run.internal.table.ZoneChange;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts an environment's tables in the place of production's. An engine with transactions renames
 * them, all in one. Any other copies them in build order, each atomically and after its readers are
 * marked stale, so that after a kill either a run or another promotion can finish.
 */
final class Promoter {
  private final Warehouse production;
  private final Warehouse environment;
  private final Project project;
  private final RunListener listener;

  Promoter(Warehouse production, Warehouse environment, RunListener listener) {
    this.production = production;
    this.environment = environment;
    this.project = production.project();
    this.listener = listener;
  }

  /** Promotes, and gives the failures of the grants and hooks that follow. */
  List<String> promote(List<Item> items) {
    RunRecorder recorder = new RunRecorder(project, listener);
    Availability availability =
        new Availability(project, production.states(), (source, size) -> IntervalSet.ALL);
    try (Bench bench = production.bench("promote")) {
      BuildContext build =
          new BuildContext(
              production,
              recorder,
              availability,
              new Planner(project, availability, production.now()),
              bench);
      production.provenance().start();
      bench.record(Edit.renames(project, production.states()), List.of());
      TableOwnership.confirm(
          production, bench, warning -> listener.message(RunListener.Level.WARNING, warning));
      MissingTables.forget(production, bench);
      ZoneChange.record(production, bench);
      List<ModelNode> models =
          items.stream()
              .map(Item::node)
              .filter(ModelNode.class::isInstance)
              .map(ModelNode.class::cast)
              .toList();
      models.forEach(model -> makeRoom(build, model));
      boolean isTransaction;
      try (Publication probe = bench.session().begin()) {
        isTransaction = probe.isTransaction();
      }
      (isTransaction ? List.of(items) : items.stream().map(List::of).toList())
          .forEach(together -> switchTo(build, together));
      return models.stream().flatMap(model -> runHooks(build, model).stream()).toList();
    }
  }

  /** One that fails must not cost the other models their grants. */
  private static Optional<String> runHooks(BuildContext build, ModelNode model) {
    try {
      PublishHooks.run(build, model, true);
      return Optional.empty();
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      return Optional.of(model.name() + ": " + error.getMessage());
    }
  }

  private void makeRoom(BuildContext build, ModelNode model) {
    TableNames.relocate(build, model);
    Replacements.drop(build, model);
    if (model.calendar().isEmpty()) {
      TableNames.refuseToDropHistory(build, model);
      TableNames.takeOver(build, model, project.table(model));
    } else if (build.state(model).published().isEmpty()) {
      TableNames.requireFree(build, model, project.table(model));
    }
  }

  private void switchTo(BuildContext build, List<Item> items) {
    Bench bench = build.bench();
    Session session = bench.session();
    List<Item> models = items.stream().filter(item -> !item.node().ref().isSource()).toList();
    Map<Ref, NodeState> before = production.states().all();
    Map<Ref, Long> counts = new HashMap<>();
    models.forEach(
        item ->
            counts.put(
                item.node().ref(),
                isView(item)
                    ? 0
                    : session
                        .query("SELECT count(*) FROM " + built(item).storage().sql())
                        .get(0)
                        .number(0)));
    try (Publication publication = session.begin()) {
      items.forEach(
          item ->
              bench.changing(
                  item.node().ref(),
                  IntervalSet.ALL,
                  new Update(item.node().ref(), state -> doubted(item, state))));
      List<Update> after = new ArrayList<>();
      session.recreate(
          () -> {
            if (publication.isTransaction()) {
              // They would otherwise follow the tables that they read into production.
              models.stream()
                  .filter(item -> isView(item) || built(item).form() == Timing.Form.CURRENT)
                  .forEach(item -> session.drop(built(item).table()));
            }
            InternalTables internal =
                new InternalTables(production, environment, session, publication);
            items.forEach(item -> internal.stage(item.node()));
            models.stream()
                .filter(item -> !isView(item))
                .forEach(item -> stage(build, publication, item));
            publication.publish();
            internal.finish();
            bench.forgetColumns();
            items.forEach(item -> after.add(finish(bench, item)));
          });
      List<Entry> entries = new ArrayList<>();
      for (Item item : items) {
        if (item.node() instanceof ModelNode model && !isView(item)) {
          Entry entry =
              Publisher.entry(
                  bench,
                  production,
                  Destination.own(model, project),
                  item.built().built(),
                  item.arriving().built(),
                  counts.getOrDefault(model.ref(), 0L));
          entry.body().addProperty("promoted", environment.project().places().environmentName());
          entries.add(entry);
        } else {
          entries.addAll(
              item.node().ref().isSource()
                  ? TableVersions.entry(production, bench, item.node())
                  : List.of());
        }
      }
      bench.commit(publication, after, entries);
    }
    for (Item item : models) {
      Optional.ofNullable(before.get(item.node().ref()))
          .flatMap(NodeState::published)
          .ifPresent(old -> ModelTables.dropLeftovers(build, (ModelNode) item.node(), old));
    }
  }

  /** Until the switch is known to be done, the table may be either. */
  private NodeState doubted(Item item, NodeState state) {
    return item.node() instanceof ModelNode model
        ? state.with(state.published().orElseGet(() -> published(model, "")).withDefinition(""))
        : state.staleAt(IntervalSet.ALL);
  }

  private void stage(BuildContext build, Publication publication, Item item) {
    Session session = build.bench().session();
    ModelNode model = (ModelNode) item.node();
    Destination from = new Destination(model, model.ref(), built(item).table());
    Destination to = Destination.own(model, project);
    List<Column> columns = session.columns(from.storage()).orElseThrow();
    Layout layout = to.layout(new Rows("", columns));
    Write.Scope scope =
        item.from()
            .map(start -> to.scope(build.bench().context().time(), columns, Interval.from(start)))
            .orElse(new Write.Whole());
    if (!publication.isTransaction() && model.timing().form() == Timing.Form.CURRENT) {
      // The old view may not fit the new columns, so it reads the environment's while they are
      // copied.
      session.createView(to.table(), Versions.current(from.storage().sql(), columns));
    }
    move(session, publication, from.storage(), to.storage(), layout, scope);
    if (model.quarantines()) {
      ModelTables.claimRejects(build, to.table());
      move(session, publication, from.rejects(), to.rejects(), layout, scope);
    }
  }

  /** A table whose types have names is copied, since those may be the environment's own. */
  private static void move(
      Session session,
      Publication publication,
      TableName from,
      TableName to,
      Layout layout,
      Write.Scope scope) {
    List<Column> columns = session.columns(from).orElseThrow();
    if (publication.isTransaction()
        && scope instanceof Write.Whole
        && columns.stream()
            .allMatch(
                column ->
                    session
                        .dialect()
                        .asStored(column.sql(), column.stored())
                        .equals(column.sql()))) {
      TableName beside = States.rebuildOf(to);
      session.rename(from, beside);
      publication.swap(beside, to, layout);
    } else {
      publication.stageUnread(InternalTables.copy(session, from, to, layout, scope));
    }
  }

  /** Makes what reads the new rows, and gives the state that production has from then on. */
  private Update finish(Bench bench, Item item) {
    NodeState arriving = item.arriving();
    Optional<Published> table =
        Optional.of(item.node())
            .filter(ModelNode.class::isInstance)
            .map(
                node -> {
                  ModelNode model = (ModelNode) node;
                  String shape = built(item).shape();
                  if (isView(item)) {
                    Rows rows = model.rows(bench.context(), Interval.ALL);
                    bench.session().createView(project.table(model), rows.select());
                    shape = Edit.viewShape(rows);
                  } else if (model.timing().form() == Timing.Form.CURRENT) {
                    ModelTables.showCurrent(bench, project.table(model));
                  }
                  bench.standIn(model.ref(), project.table(model).sql());
                  Published made = published(model, shape);
                  Imprint imprint = made.imprint();
                  return made.with(
                      new Imprint(
                          imprint.exact(),
                          imprint.assumed(),
                          built(item).imprint().hasAllRows(),
                          Optional.empty()));
                });
    return new Update(
        item.node().ref(),
        state ->
            new NodeState(
                state.identity(),
                table,
                arriving.built(),
                arriving.stale(),
                IntervalSet.EMPTY,
                arriving.expired(),
                arriving.open(),
                arriving.tests()));
  }

  private Published published(ModelNode model, String shape) {
    return Edit.published(model, project.table(model), shape, production.states());
  }

  private static Published built(Item item) {
    return item.built().published().orElseThrow();
  }

  private static boolean isView(Item item) {
    return item.node().timing().form() == Timing.Form.VIEW;
  }
}
