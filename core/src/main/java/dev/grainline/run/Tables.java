package dev.grainline.run;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Creates, moves, alters and replaces the tables of models, keeping the ledger in step. */
final class Tables {
  private Tables() {}

  static boolean hasRows(NodeState state) {
    return !state.built().isEmpty();
  }

  /** Takes out of the ledger the models whose tables have gone, so that they are built again. */
  static void forgetDropped(Warehouse warehouse, Bench bench) {
    Map<String, Set<String>> bySchema = new HashMap<>();
    Predicate<TableName> exists =
        table ->
            bySchema
                .computeIfAbsent(
                    table.schema(),
                    schema ->
                        bench.session().tables(schema).stream()
                            .map(Tables::folded)
                            .collect(Collectors.toSet()))
                .contains(folded(table));
    List<Update> updates = new ArrayList<>();
    for (ModelNode model : warehouse.project().models()) {
      for (Destination at :
          List.of(
              Destination.own(model, warehouse.project()),
              Destination.replacement(model, warehouse.project()))) {
        Optional<Published> published = warehouse.states().get(at.key()).published();
        if (published.isEmpty() || warehouse.states().isBorrowed(model.ref())) {
          continue;
        }
        boolean isBeingReplaced =
            published.get().definition().isEmpty()
                && (exists.test(at.table()) || exists.test(at.storage()));
        if (!exists.test(published.get().storage())
            && !isBeingReplaced
            && !exists.test(published.get().at(at.table()).storage())) {
          updates.add(at.update(state -> NodeState.unbuilt(state.identity())));
        } else if (published.get().form() == Timing.Form.CURRENT
            && !at.isReplacement()
            && !exists.test(published.get().table())
            && exists.test(published.get().storage())) {
          showCurrent(bench, published.get().table());
        }
      }
    }
    bench.record(updates, List.of());
  }

  /** Moves a model's table after its name, alias or schema has changed. */
  static void relocate(Job job, ModelNode model) {
    TableName wanted = job.project().table(model);
    Optional<Published> found =
        job.state(model)
            .published()
            .filter(published -> !folded(published.table()).equals(folded(wanted)));
    if (found.isEmpty()) {
      return;
    }
    Published old = found.get();
    Published moved = old.at(wanted);
    Session session = job.bench().session();
    boolean isView = old.form() == Timing.Form.VIEW;
    refuseToReplaceData(job, model, wanted);
    if (!isView && session.columns(old.storage()).isPresent()) {
      requireFree(job, model, moved.storage());
    }
    job.bench().changing(model.ref(), IntervalSet.UNDATED);
    for (UnaryOperator<Published> part :
        List.<UnaryOperator<Published>>of(
            each -> each.at(each.table().withSuffix(RejectsNode.SUFFIX)), each -> each)) {
      if (!isView && session.columns(part.apply(old).storage()).isPresent()) {
        session.rename(part.apply(old).storage(), part.apply(moved).storage());
      }
    }
    if (old.form() == Timing.Form.CURRENT) {
      showCurrent(job.bench(), wanted);
    }
    session.drop(old.table());
    job.bench()
        .record(
            new Update(
                model.ref(),
                state ->
                    isView
                        ? state.with(moved.withShape(viewColumns(old))).staleAt(IntervalSet.UNDATED)
                        : state.with(moved)));
    job.journal()
        .say(
            RunListener.Level.INFO, model.name() + ": moved from " + old.table() + " to " + wanted);
  }

  /** Creates the empty table of a partitioned model that has no rows to keep. */
  static void createAnew(Job job, Destination to, Rows shape) {
    ModelNode model = to.model();
    Optional<Published> before = job.state(model).published();
    if (before.isEmpty()) {
      requireFree(job, model, to.table());
    }
    Published published =
        Edit.published(model, to.table(), shape.columns().toString(), job.states());
    // The ledger claims the name first, so that a kill leaves no table that looks like a
    // stranger's.
    job.bench()
        .changing(
            model.ref(),
            before.isEmpty() ? IntervalSet.EMPTY : IntervalSet.UNDATED,
            to.update(
                state -> NodeState.unbuilt(state.identity()).with(published.withDefinition(""))));
    before.ifPresent(old -> drop(job.bench().session(), old));
    create(job, to, shape);
    job.bench()
        .record(to.update(state -> state.with(published).withTests(Audits.fingerprint(model))));
  }

  /**
   * Creates the table that will replace a model's, unless an earlier run has begun that very one.
   */
  static void createReplacement(Job job, Destination to, Rows shape, NodeState initial) {
    NodeState begun = job.states().get(to.key());
    String tests = Audits.fingerprint(to.model());
    if (begun.published().equals(initial.published()) && begun.tests().equals(tests)) {
      job.forgetFailures(to.key());
      return;
    }
    dropReplacement(job, to.model());
    drop(job.bench().session(), initial.published().orElseThrow());
    create(job, to, shape);
    job.bench().record(to.update(unused -> initial.withTests(tests)));
  }

  /** Drops what a rebuild left that is no longer wanted. */
  static void dropReplacement(Job job, ModelNode model) {
    Ref key = States.rebuildOf(model.ref());
    job.states()
        .get(key)
        .published()
        .ifPresent(
            left -> {
              job.bench().record(Update.forget(key));
              drop(job.bench().session(), left);
            });
  }

  /** Puts finished replacements in the place of the models' tables, together. */
  static void swap(Job job, List<Destination> finished, List<Rows> shapes) {
    Bench bench = job.bench();
    List<Optional<Published>> before =
        finished.stream().map(from -> job.state(from.model()).published()).toList();
    List<Update> after = new ArrayList<>();
    List<Entry> entries = new ArrayList<>();
    try (Publication publication = bench.session().begin()) {
      for (int i = 0; i < finished.size(); i++) {
        Destination from = finished.get(i);
        Destination to = Destination.own(from.model(), job.project());
        NodeState built = job.states().get(from.key());
        IntervalSet changed = IntervalSet.ALL.minus(built.expired());
        bench.changing(
            to.key(), changed, to.update(state -> state.change(old -> old.withDefinition(""))));
        Layout layout = to.layout(shapes.get(i));
        publication.swap(from.storage(), to.storage(), layout);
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
        Destination to = Destination.own(from.model(), job.project());
        if (from.model().timing().form() == Timing.Form.CURRENT) {
          showCurrent(bench, to.table());
        }
        IntervalSet built = job.states().get(from.key()).built();
        entries.add(
            Publisher.entry(
                bench,
                job.warehouse(),
                to,
                built,
                built,
                job.journal().of(from.model()).result().rows()));
      }
      bench.commit(publication, after, entries);
    }
    bench.forgetColumns();
    for (int i = 0; i < finished.size(); i++) {
      ModelNode model = finished.get(i).model();
      before.get(i).ifPresent(old -> dropLeftovers(job, model, old));
    }
  }

  /**
   * Takes on a changed definition and keeps the rows: columns are added and widened, never dropped.
   */
  static void evolve(Job job, Destination to, Rows shape) {
    ModelNode model = to.model();
    String known = job.state(model).published().orElseThrow().shape();
    alter(job, model, to.storage(), shape.columns(), known);
    if (model.quarantines()) {
      job.bench()
          .session()
          .create(to.rejects(), Publisher.rejectColumns(shape.columns()), to.layout(shape));
      alter(job, model, to.rejects(), shape.columns(), known);
    }
    if (model.timing().form() == Timing.Form.CURRENT) {
      showCurrent(job.bench(), to.table());
    }
    job.bench().forgetColumns();
    Published published =
        Edit.published(model, to.table(), shape.columns().toString(), job.states());
    job.bench()
        .changing(
            model.ref(),
            known.equals(published.shape()) ? IntervalSet.EMPTY : IntervalSet.UNDATED,
            to.update(state -> state.with(published)));
  }

  /** A view or a table may not take the place of partitions that could not be built again. */
  static void refuseToDropHistory(Job job, ModelNode model) {
    NodeState state = job.state(model);
    Optional<Ref> expired =
        state.published().filter(Published::hasPartitions).stream()
            .flatMap(published -> published.edges().stream())
            .map(Edge::input)
            .filter(
                input ->
                    job.project().has(input)
                        && job.availability().lost(input).overlaps(state.built()))
            .findFirst();
    if (expired.isPresent()) {
      throw GrainlineException.failed(
          model.declared().at(ModelKeys.MATERIALIZATION),
          model.name() + " holds history whose input, " + expired.get() + ", has expired",
          "nothing was changed; give the new model another name, or drop the table yourself");
    }
  }

  /** Forgets the removed model, if any, whose table has this name; tells whether there was one. */
  static boolean takeOver(Job job, ModelNode model, TableName name) {
    if (job.state(model)
        .published()
        .filter(published -> published.table().equals(name))
        .isPresent()) {
      return false;
    }
    refuseToReplaceData(job, model, name);
    List<Update> former = new ArrayList<>();
    job.states()
        .all()
        .forEach(
            (ref, state) -> {
              if (!job.project().has(ref)
                  && !state.published().map(Published::hasPartitions).orElse(true)
                  && folded(state.published().orElseThrow().table()).equals(folded(name))) {
                former.add(Update.forget(ref));
              }
            });
    job.bench().record(former, List.of());
    return !former.isEmpty();
  }

  /** Drops the tables that a model had beside its own, and has no more. */
  static void dropLeftovers(Job job, ModelNode model, Published old) {
    Session session = job.bench().session();
    if (old.form() == Timing.Form.CURRENT && model.timing().form() != Timing.Form.CURRENT) {
      session.drop(old.storage());
    }
    if (!model.quarantines() && !old.definition().equals(Edit.definition(model, job.states()))) {
      session.drop(old.table().withSuffix(RejectsNode.SUFFIX));
    }
  }

  /** Drops a model's table with those beside it. */
  static void drop(Session session, Published published) {
    Stream.of(
            published.table(),
            published.storage(),
            published.table().withSuffix(RejectsNode.SUFFIX))
        .distinct()
        .forEach(session::drop);
  }

  private static void create(Job job, Destination to, Rows shape) {
    Session session = job.bench().session();
    session.create(to.storage(), shape.columns(), to.layout(shape));
    if (to.model().quarantines()) {
      session.create(to.rejects(), Publisher.rejectColumns(shape.columns()), to.layout(shape));
    }
    if (to.model().timing().form() == Timing.Form.CURRENT && !to.isReplacement()) {
      showCurrent(job.bench(), to.table());
    }
  }

  private static void showCurrent(Bench bench, TableName view) {
    TableName history = Published.storage(view, Timing.Form.CURRENT);
    bench
        .session()
        .createView(
            view, Versions.current(history.sql(), bench.session().columns(history).orElseThrow()));
  }

  private static void alter(
      Job job, ModelNode model, TableName table, List<Column> columns, String known) {
    Session session = job.bench().session();
    List<Column> present = session.columns(table).orElseThrow();
    for (Column column : columns) {
      Optional<SqlType> type = Column.find(present, column.name()).map(Column::type);
      boolean isAsBefore =
          (", " + known.substring(1, known.length() - 1) + ", ").contains(", " + column + ", ");
      if (type.isEmpty()) {
        session.addColumn(table, column);
      } else if (!isAsBefore && !type.get().holds(column.type())) {
        if (!column.type().holds(type.get())) {
          throw GrainlineException.failed(
              model.declared().origin(),
              "the column \""
                  + column.name()
                  + "\" was "
                  + type.get()
                  + " and is now "
                  + column.type()
                  + ", so its history cannot be kept",
              "declare type: "
                  + type.get()
                  + " for it, give it a new name, or set on_change: rebuild");
        }
        session.widenColumn(table, column);
      }
    }
  }

  /** Someone else's table may hold what cannot be built again, so it is never replaced unasked. */
  private static void requireFree(Job job, ModelNode model, TableName name) {
    if (job.bench().session().columns(name).isEmpty()) {
      return;
    }
    if (!takeOver(job, model, name)) {
      throw GrainlineException.failed(
          Location.of(model.declared().path()),
          name + " exists, and was not built as " + model.name(),
          "drop or rename it, set alias, or if this model had another name, set renamed_from");
    }
    job.bench().session().drop(name);
  }

  /** Nothing takes the place of a source's table, or of another model's partitions. */
  private static void refuseToReplaceData(Job job, ModelNode model, TableName name) {
    Stream<String> sources =
        job.project().sources().stream()
            .filter(source -> source.isTable(name, job.project().places().home()))
            .map(source -> "is the table of " + source.ref());
    Stream<String> models =
        job.states().all().entrySet().stream()
            .filter(
                entry ->
                    !entry.getKey().equals(model.ref())
                        && entry
                            .getValue()
                            .published()
                            .filter(
                                other ->
                                    other.hasPartitions()
                                        && folded(other.table()).equals(folded(name)))
                            .isPresent())
            .map(entry -> "holds the partitions of " + entry.getKey().name());
    Optional<String> owner = Stream.concat(sources, models).findFirst();
    if (owner.isPresent() && job.bench().session().columns(name).isPresent()) {
      throw GrainlineException.failed(
          Location.of(model.declared().path()),
          model.name() + " would replace " + name + ", which " + owner.get(),
          "set another alias or schema, or move or drop that table first");
    }
  }

  /** A view's shape without the hash of its query, so that the view is created again. */
  private static String viewColumns(Published view) {
    return view.shape().substring(0, view.shape().lastIndexOf(' ') + 1);
  }

  private static String folded(TableName table) {
    return table.toString().toLowerCase(Locale.ROOT);
  }
}
