package dev.grainline.run.internal.table;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Session;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.project.Project;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives a model's table its name, and keeps it from taking the place of data that is not its own.
 */
public final class TableNames {
  private TableNames() {}

  /** Where a table waits while it swaps names with another. */
  static Published aside(Published published) {
    return published.at(published.table().withSuffix("__moving"));
  }

  /**
   * Moves the selected models whose names other models want, before anything is built. One that
   * wants such a name itself steps aside first, so models can swap names.
   *
   * @param attempt does some work on a model
   */
  public static void makeWay(
      Project project,
      States states,
      Demand demand,
      BiConsumer<ModelNode, Consumer<BuildContext>> attempt) {
    Map<String, ModelNode> leaving = new LinkedHashMap<>();
    for (ModelNode model : project.models()) {
      if (demand.of(model.ref()).isSelected()) {
        misplaced(project, states, model).ifPresent(old -> leaving.put(folded(old.table()), model));
      }
    }
    if (leaving.isEmpty()) {
      return;
    }
    leaving
        .keySet()
        .retainAll(
            project.models().stream()
                .map(model -> folded(project.table(model)))
                .collect(Collectors.toSet()));
    List<ModelNode> waiting = new ArrayList<>();
    leaving
        .values()
        .forEach(
            model -> {
              if (leaving.containsKey(folded(project.table(model)))) {
                Published old = states.get(model.ref()).published().orElseThrow();
                attempt.accept(model, build -> move(build, model, old, aside(old)));
                waiting.add(model);
              } else {
                attempt.accept(model, build -> relocate(build, model));
              }
            });
    waiting.forEach(model -> attempt.accept(model, build -> relocate(build, model)));
  }

  /** Moves a model's table after its name, alias or schema has changed. */
  public static void relocate(BuildContext build, ModelNode model) {
    TableName wanted = build.project().table(model);
    misplaced(build.project(), build.states(), model)
        .ifPresent(
            old -> {
              move(build, model, old, old.at(wanted));
              build
                  .recorder()
                  .say(
                      RunListener.Level.INFO,
                      model.name() + ": moved from " + old.table() + " to " + wanted);
            });
  }

  /** The table of a model whose name, alias or schema has changed. */
  static Optional<Published> misplaced(Project project, States states, ModelNode model) {
    return states
        .get(model.ref())
        .published()
        .filter(
            published ->
                project.dialect().namesHaveCase()
                    ? !published.table().equals(project.table(model))
                    : !folded(published.table()).equals(folded(project.table(model))));
  }

  /** A view is only dropped, and left to be created under its new name. */
  private static void move(BuildContext build, ModelNode model, Published old, Published moved) {
    Session session = build.bench().session();
    boolean isView = old.form() == Timing.Form.VIEW;
    refuseToReplaceData(build, model, moved.table());
    if (!isView && session.exists(old.storage())) {
      requireFree(build, model, moved.storage());
    }
    build.bench().changing(model.ref(), IntervalSet.UNDATED);
    if (isView || old.form() == Timing.Form.CURRENT) {
      session.drop(old.table());
    }
    if (!isView) {
      moveTables(build, old, moved);
    }
    if (old.form() == Timing.Form.CURRENT) {
      ModelTables.showCurrent(build.bench(), moved.table());
    }
    build
        .bench()
        .record(
            new Update(
                model.ref(),
                state ->
                    isView
                        ? state.with(moved.withShape(viewColumns(old))).staleAt(IntervalSet.UNDATED)
                        : state.with(moved)));
  }

  /** A run that was killed may have set the rejects aside, and not the table. */
  private static void moveTables(BuildContext build, Published old, Published moved) {
    Session session = build.bench().session();
    List<Published> places =
        Stream.of(old, aside(old)).filter(each -> !each.table().equals(moved.table())).toList();
    places.stream()
        .flatMap(each -> RejectsNode.beside(each.table(), session).stream())
        .findFirst()
        .ifPresent(
            rejects -> {
              ModelTables.claimRejects(build, moved.table());
              session.rename(rejects, moved.table().withSuffix(RejectsNode.SUFFIX));
            });
    places.stream()
        .map(Published::storage)
        .filter(session::exists)
        .findFirst()
        .ifPresent(table -> session.rename(table, moved.storage()));
  }

  /** A view or a table may not take the place of partitions that could not be built again. */
  public static void refuseToDropHistory(BuildContext build, ModelNode model) {
    NodeState state = build.state(model);
    Optional<Ref> expired =
        state.published().filter(Published::hasPartitions).stream()
            .flatMap(published -> published.edges().stream())
            .map(Edge::input)
            .filter(
                input ->
                    build.project().has(input)
                        && build.availability().lost(input).overlaps(state.built()))
            .findFirst();
    if (expired.isPresent()) {
      throw GrainlineException.failed(
          model.declared().at(ModelKeys.MATERIALIZATION),
          model.name() + " holds history whose input, " + expired.get() + ", has expired",
          "nothing was changed; give the new model another name, or drop the table yourself");
    }
  }

  /** Forgets the removed model, if any, whose table has this name; tells whether there was one. */
  public static boolean takeOver(BuildContext build, ModelNode model, TableName name) {
    if (build
        .state(model)
        .published()
        .filter(published -> published.table().equals(name))
        .isPresent()) {
      return false;
    }
    refuseToReplaceData(build, model, name);
    List<Update> former = new ArrayList<>();
    build
        .states()
        .claiming(name)
        .forEach(
            (ref, state) -> {
              if (!build.project().has(ref)
                  && !state.published().map(Published::hasPartitions).orElse(true)
                  && folded(state.published().orElseThrow().table()).equals(folded(name))) {
                former.add(Update.forget(ref));
              }
            });
    build.bench().record(former, List.of());
    return !former.isEmpty();
  }

  /** Someone else's table may hold what cannot be built again, so it is never replaced unasked. */
  public static void requireFree(BuildContext build, ModelNode model, TableName name) {
    TableOwnership.claim(build, model, name);
    if (!build.bench().session().exists(name)) {
      return;
    }
    if (!takeOver(build, model, name)) {
      throw GrainlineException.failed(
          Location.of(model.declared().path()),
          name + " exists, and was not built as " + model.name(),
          "drop or rename it, set alias, or if this model had another name, set renamed_from");
    }
    build.bench().session().drop(name);
  }

  /**
   * Nothing takes the place of a source's table, another model's partitions, or another ledger's
   * table.
   */
  private static void refuseToReplaceData(BuildContext build, ModelNode model, TableName name) {
    TableOwnership.claim(build, model, name);
    refuseToDisplace(build, model, name);
    Stream<String> sources =
        build.project().sources().stream()
            .filter(source -> source.isTable(name, build.project().places().home()))
            .map(source -> "is the table of " + source.ref());
    Stream<String> models =
        build.states().claiming(name).entrySet().stream()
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
    if (owner.isPresent() && build.bench().session().exists(name)) {
      throw GrainlineException.failed(
          Location.of(model.declared().path()),
          model.name() + " would replace " + name + ", which " + owner.get(),
          "set another alias or schema, or move or drop that table first");
    }
  }

  /** Another model would take this one's table for its own, and move it. */
  private static void refuseToDisplace(BuildContext build, ModelNode model, TableName name) {
    for (Ref other : build.states().claiming(name).keySet()) {
      if (!other.equals(model.ref())
          && !other.isSource()
          && build.project().has(other)
          && build
              .states()
              .get(other)
              .published()
              .filter(each -> folded(each.table()).equals(folded(name)))
              .isPresent()) {
        throw GrainlineException.failed(
            Location.of(model.declared().path()),
            model.name()
                + " would replace "
                + name
                + ", from which "
                + other.name()
                + " has yet to move",
            "run both: grainline run -s " + model.name() + " " + other.name());
      }
    }
  }

  /** A view's shape without the hash of its query, so that the view is created again. */
  private static String viewColumns(Published view) {
    return view.shape().substring(0, view.shape().lastIndexOf(' ') + 1);
  }

  static String folded(TableName table) {
    return table.toString().toLowerCase(Locale.ROOT);
  }
}
