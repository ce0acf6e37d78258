package dev.grainline.environment;

import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Fold;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.internal.Internal;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.lineage.internal.KeyColumns;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.compare.WarehouseColumns;
import dev.grainline.run.internal.test.SampledTests;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what an environment has built with production, over the times that both have. */
public final class Comparison {
  private final Warehouse warehouse;
  private final Bench bench;
  private final States production;
  private final int samples;
  private final Consumer<String> notes;
  private final List<Difference> found = new ArrayList<>();

  private @Nullable KeyColumns keyColumns;

  private Comparison(Warehouse warehouse, Bench bench, int samples, Consumer<String> notes) {
    this.warehouse = warehouse;
    this.bench = bench;
    this.production = Environment.production(warehouse, bench.session());
    this.samples = samples;
    this.notes = notes;
  }

  /**
   * The differences of the selected models, in build order.
   *
   * @param warehouse open on an environment
   * @param notes hears what was left out of the comparison, and why
   */
  public static List<Difference> of(
      Warehouse warehouse, Set<Ref> selected, int samples, Consumer<String> notes) {
    try (Bench bench = warehouse.bench("diff")) {
      Comparison comparison = new Comparison(warehouse, bench, samples, notes);
      warehouse.project().models().stream()
          .filter(
              model ->
                  selected.contains(model.ref()) && !warehouse.states().isBorrowed(model.ref()))
          .forEach(comparison::compare);
      return comparison.found;
    }
  }

  /** How the selected models differ from the tables of the project's dbt project. */
  @Internal
  public static List<Difference> withDbt(
      Warehouse warehouse, Set<Ref> selected, int samples, Consumer<String> notes) {
    try (Bench bench = warehouse.bench("diff")) {
      return new DbtComparison(warehouse, bench, samples, notes).of(selected);
    }
  }

  private void compare(ModelNode model) {
    NodeState state = warehouse.states().get(model.ref());
    Session session = bench.session();
    if (Edit.of(model, warehouse.states()) != Edit.NONE) {
      notes.accept(
          model.name()
              + " is not compared: it has not been built as it is now; run with --env first");
      return;
    }
    TableName table = state.published().orElseThrow().table();
    Optional<Published> before = production.get(model.ref()).published();
    Optional<List<Column>> old = before.flatMap(published -> session.columns(published.table()));
    if (old.isEmpty()) {
      long rows = session.query("SELECT count(*) FROM " + table.sql()).get(0).number(0);
      found.add(
          new Difference(
              model.name(),
              Difference.Kind.NEW_MODEL,
              Optional.empty(),
              OptionalLong.of(rows),
              List.of()));
      return;
    }
    List<RowDiff.Shared> shared = columns(model, old.get(), session.columns(table).orElseThrow());
    Optional<UnaryOperator<String>> cut = cut(model, state, before.orElseThrow(), shared);
    if (shared.isEmpty() || cut.isEmpty()) {
      return;
    }
    String was = cut.get().apply(before.orElseThrow().table().sql());
    String is = cut.get().apply(table.sql());
    if (SampledTests.isSampled(warehouse, model.ref())) {
      EntitySample sample = warehouse.sources().sample().orElseThrow();
      List<Column> theirs =
          Samples.keys(
              keyColumns(sample),
              model.ref(),
              shared.stream().map(RowDiff.Shared::before).toList());
      if (theirs.isEmpty()) {
        notes.accept(
            model.name()
                + " is not compared: none of its columns says which "
                + sample.entity()
                + " a row is of, and here it has only a sample");
        return;
      }
      was = sample.of(was, theirs, bench.dialect());
      is =
          sample.of(
              is,
              Samples.keys(
                  keyColumns(sample),
                  model.ref(),
                  shared.stream().map(RowDiff.Shared::after).toList()),
              bench.dialect());
    }
    compare(model, shared, was, is);
  }

  private KeyColumns keyColumns(EntitySample sample) {
    if (keyColumns == null) {
      keyColumns =
          new KeyColumns(
              warehouse.project(),
              warehouse.states(),
              sample.entity(),
              new WarehouseColumns(warehouse.states(), bench));
    }
    return keyColumns;
  }

  private void compare(ModelNode model, List<RowDiff.Shared> shared, String was, String is) {
    Session session = bench.session();
    RowDiff diff = new RowDiff(session, model.name(), shared, samples);
    List<String> all = shared.stream().map(column -> column.after().name()).toList();
    found.addAll(
        model
            .key()
            .map(
                key ->
                    Stream.concat(key.stream(), Stream.of(TimeSql.DS, Versions.VALID_FROM))
                        .toList())
            .flatMap(key -> diff.of(was, is, key))
            .orElseGet(
                () -> {
                  notes.accept(
                      model.name()
                          + " has no grain that identifies its rows on both sides, so a changed row shows as removed and added");
                  return diff.of(was, is, all).orElseThrow();
                }));
  }

  /** Notes the columns that came, went or changed type, and gives those that both sides have. */
  private List<RowDiff.Shared> columns(ModelNode model, List<Column> before, List<Column> after) {
    List<RowDiff.Shared> shared = new ArrayList<>();
    StoredJson json = new StoredJson(bench.context(), model.declared(), model.recipe().inputs());
    for (Column column : visible(after)) {
      Optional<Column> old = Column.find(before, column.name());
      Column compared = json.compared(column);
      old.ifPresent(
          each ->
              shared.add(
                  each.type().equals(column.type())
                      ? new RowDiff.Shared(new Column(each.name(), compared.type()), compared)
                      : new RowDiff.Shared(each, column)));
      if (old.isEmpty()) {
        add(model, Difference.Kind.COLUMN_ADDED, column, column.type().toString());
      } else if (!old.get().type().equals(column.type())) {
        add(
            model,
            Difference.Kind.COLUMN_RETYPED,
            column,
            old.get().type() + " -> " + column.type());
      }
    }
    visible(before).stream()
        .filter(column -> Column.find(after, column.name()).isEmpty())
        .forEach(
            column -> add(model, Difference.Kind.COLUMN_REMOVED, column, column.type().toString()));
    return shared;
  }

  private static List<Column> visible(List<Column> columns) {
    return columns.stream().filter(column -> !column.name().endsWith(Fold.STATE)).toList();
  }

  private void add(ModelNode model, Difference.Kind kind, Column column, String detail) {
    found.add(ofColumn(model, kind, column, detail));
  }

  static Difference ofColumn(ModelNode model, Difference.Kind kind, Column column, String detail) {
    return new Difference(
        model.name(), kind, Optional.of(column.name()), OptionalLong.empty(), List.of(detail));
  }

  /** What cuts either side's table to the times that both have; nothing if they have none. */
  private Optional<UnaryOperator<String>> cut(
      ModelNode model, NodeState state, Published before, List<RowDiff.Shared> shared) {
    if (model.calendar().isEmpty()) {
      if (ModelStarts.readsRecentOnly(warehouse, model.ref())) {
        notes.accept(
            model.name() + " is not compared: here it reads only the partitions since --from");
        return Optional.empty();
      }
      return Optional.of(UnaryOperator.identity());
    }
    Calendar calendar = model.calendar().get();
    NodeState theirs = production.get(model.ref());
    IntervalSet here = calendar.within(state.clean());
    IntervalSet there =
        theirs
            .built()
            .minus(theirs.expired())
            .intersect(Interval.from(warehouse.states().span(model).start()));
    IntervalSet both = before.hasPartitions() ? calendar.within(here.intersect(there)) : here;
    if (both.isEmpty()) {
      notes.accept(model.name() + " is not compared: no partition of it is built on both sides");
      return Optional.empty();
    }
    if (!both.equals(here)
        || (before.hasPartitions() && !both.covers(there))
        || warehouse.states().loan().floors().containsKey(model.ref())) {
      notes.accept(
          model.name() + " is compared for " + calendar.describe(both) + ", which both sides have");
    }
    Context context = bench.context();
    List<Column> columns = shared.stream().map(RowDiff.Shared::after).toList();
    if (model.timing().form() == Timing.Form.VERSIONS && before.form() == Timing.Form.VERSIONS) {
      return Optional.of(
          table -> Sql.subquery(Versions.knownAt(context, table, columns, both.end())));
    }
    return Optional.of(
        Column.find(columns, TimeSql.DS)
            .map(
                ds ->
                    both.intervals().stream()
                        .map(range -> "(" + context.time().within(ds, range) + ")")
                        .collect(joining(" OR ")))
            .<UnaryOperator<String>>map(
                condition -> table -> "(SELECT * FROM " + table + " WHERE " + condition + ")")
            .orElse(UnaryOperator.identity()));
  }
}
