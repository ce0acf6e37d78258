package dev.grainline.run;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Session;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Gives a model's table its name, and keeps it from taking the place of data that is not its own.
 */
final class TableNames {
  private TableNames() {}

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
      Tables.showCurrent(job.bench(), wanted);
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

  /** Someone else's table may hold what cannot be built again, so it is never replaced unasked. */
  static void requireFree(Job job, ModelNode model, TableName name) {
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

  static String folded(TableName table) {
    return table.toString().toLowerCase(Locale.ROOT);
  }
}
