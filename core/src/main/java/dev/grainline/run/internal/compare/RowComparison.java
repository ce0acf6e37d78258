package dev.grainline.run.internal.compare;

import dev.grainline.check.Quarantine;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Change;
import dev.grainline.ledger.internal.change.ColumnSet;
import dev.grainline.ledger.internal.change.Readers;
import dev.grainline.ledger.internal.change.StoredShape;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Versions;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.plan.internal.Assumptions;
import dev.grainline.project.Definitions;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds which readers a publish makes stale, by comparing the new rows with the old in the columns
 * that each reader uses. Readers are always marked before rows change, so a reader that is clean
 * agrees with the rows that are there, whatever was killed before. Nothing is read where no reader
 * could be spared.
 */
public final class RowComparison {
  private final Warehouse warehouse;
  private final States states;
  private final Bench bench;
  private final Supplier<Session> published;
  private final NewRows fresh;
  private final ModelNode model;
  private final NodeState state;
  private final Readers readers;
  private @Nullable List<Column> oldColumns;

  /**
   * Prepares to compare.
   *
   * @param published gives a session that still sees the old rows
   */
  public RowComparison(
      Warehouse warehouse, Bench bench, Supplier<Session> published, NewRows fresh) {
    this.warehouse = warehouse;
    this.states = warehouse.states();
    this.bench = bench;
    this.published = published;
    this.fresh = fresh;
    this.model = fresh.model();
    this.state = states.get(model.ref());
    this.readers = new Readers(states, model.ref(), warehouse.project().zone());
  }

  /** The marks for writing some times of the model's own table. */
  public List<Update> ofWrite(IntervalSet times) {
    if (model.calendar().isEmpty()) {
      return marks(times, isComparable() && showsAllItsInput() ? sameInTable(times) : Map.of());
    }
    IntervalSet restated = times.intersect(whole(state));
    return marks(
        times,
        restated.isEmpty() || !isComparable()
            ? Map.of()
            : sameInPartitions(readers.columnsRead(restated, reader -> true), restated));
  }

  /** The marks for putting a finished replacement in the place of the model's table. */
  public List<Update> ofReplacement(IntervalSet times, NodeState replacement) {
    IntervalSet both = whole(state).intersect(whole(replacement));
    if (both.isEmpty() || !isComparable()) {
      return marks(times, Map.of());
    }
    IntervalSet neither = IntervalSet.ALL.minus(state.built()).minus(replacement.built());
    Map<ColumnSet, IntervalSet> same =
        new HashMap<>(sameInPartitions(readers.columnsRead(times, reader -> true), both));
    // A model's last state stands for all time after its end.
    same.replaceAll(
        (columns, partitions) ->
            model.recipe().hasStateAsOf() && !partitions.covers(state.built())
                ? partitions
                : partitions.union(neither));
    return marks(times, same);
  }

  private List<Update> marks(IntervalSet times, Map<ColumnSet, IntervalSet> same) {
    if (same.values().stream().allMatch(IntervalSet::isEmpty)) {
      return states.changing(model.ref(), times, warehouse.project().zone());
    }
    List<Update> marks =
        new ArrayList<>(
            readers.marks(
                new Change(
                    times, columns -> times.minus(same.getOrDefault(columns, IntervalSet.EMPTY)))));
    marks.addAll(ReadingTests.ofReaders(warehouse, model));
    return marks;
  }

  /** The partitions that hold all the rows that their readers were given. */
  private IntervalSet whole(NodeState of) {
    return of.built().minus(of.expired()).minus(Availability.open(model, of.open()));
  }

  /** In an environment, a model that starts late also holds a seed, which no partition shows. */
  private boolean isComparable() {
    return state.published().isPresent()
        && old().structure().equals(Definitions.structure(model))
        && !old().definition().isEmpty()
        && !states.loan().floors().containsKey(model.ref());
  }

  private boolean showsAllItsInput() {
    return readers.goByItsRows(model.timing())
        && Assumptions.haveAllRows(Edit.inputs(model), states);
  }

  private Map<ColumnSet, IntervalSet> sameInPartitions(Set<ColumnSet> read, IntervalSet times) {
    if (read.isEmpty() || oldColumns().isEmpty()) {
      return Map.of();
    }
    Context context = bench.context();
    if (!model.timing().keepsVersions()) {
      return same(
          read,
          pair(fresh.rows()),
          new RowGroups.Partitions(model.calendar().orElseThrow(), context.time()),
          times);
    }
    List<Column> before = oldColumns();
    RelationPair tables = pair(fresh.table());
    return same(
        read,
        new RelationPair(
            tables.oldSession(),
            Sql.subquery(Versions.knownAt(context, tables.old(), before, times.end())),
            tables.session(),
            Sql.subquery(Versions.knownAt(context, tables.fresh(), fresh.columns(), times.end()))),
        new RowGroups.Whole(),
        times);
  }

  /** A table is compared whole, and then, for partitioned readers of its times, by the hour. */
  private Map<ColumnSet, IntervalSet> sameInTable(IntervalSet times) {
    Set<ColumnSet> read = readers.columnsRead(times, reader -> true);
    if (read.isEmpty()) {
      return Map.of();
    }
    RelationPair pair = pair(fresh.table());
    Map<ColumnSet, IntervalSet> same =
        new HashMap<>(same(read, pair, new RowGroups.Whole(), IntervalSet.ALL));
    IntervalSet dated = times.minus(Interval.UNDATED);
    Optional<Column> time =
        model.timing().time().flatMap(name -> Column.find(fresh.columns(), name));
    if (time.isPresent() && !dated.isEmpty() && agrees(ColumnSet.of(List.of(time.get().name())))) {
      Set<ColumnSet> byTime = readers.columnsRead(dated, Published::hasPartitions);
      byTime.removeIf(columns -> !same.getOrDefault(columns, IntervalSet.ALL).isEmpty());
      TimeBuckets hours = new TimeBuckets(time.get(), bench.context().time());
      same.putAll(same(byTime, pair, new RowGroups.Hours(hours), dated));
    }
    return same;
  }

  private Map<ColumnSet, IntervalSet> same(
      Set<ColumnSet> read, RelationPair pair, RowGroups groups, IntervalSet times) {
    List<ColumnSet> sets = read.stream().filter(this::agrees).toList();
    IntervalSet candidates = sets.isEmpty() ? IntervalSet.EMPTY : sameRejects(groups, times);
    if (candidates.isEmpty()) {
      return Map.of();
    }
    List<IntervalSet> found =
        pair.same(
            sets.stream().map(set -> among(fresh.columns(), set)).toList(), groups, candidates);
    Map<ColumnSet, IntervalSet> same = new HashMap<>();
    for (int i = 0; i < sets.size(); i++) {
      same.put(sets.get(i), found.get(i));
    }
    return same;
  }

  /** Rejected rows are read too, by name and by histories, which do not take them for deleted. */
  private IntervalSet sameRejects(RowGroups groups, IntervalSet times) {
    if (fresh.rejects().isEmpty() && Edit.of(model, states) == Edit.NONE) {
      return times;
    }
    Session session = published.get();
    Optional<String> before = RejectsNode.beside(old().table(), session).map(TableName::sql);
    if (before.isEmpty() || fresh.rejects().isEmpty() || !agrees(ColumnSet.ALL)) {
      return before.isEmpty() && fresh.rejects().isEmpty() ? times : IntervalSet.EMPTY;
    }
    List<Column> columns =
        Stream.concat(fresh.columns().stream(), Stream.of(Quarantine.FAILED_TESTS)).toList();
    return new RelationPair(session, before.get(), bench.session(), fresh.rejects().get())
        .same(List.of(columns), groups, times)
        .get(0);
  }

  /**
   * Whether some columns keep their names, types and order. A table that went forward may have
   * columns that its model does not, and that no reader is known to read.
   */
  private boolean agrees(ColumnSet columns) {
    List<Column> before = oldColumns();
    return StoredShape.of(old().shape()).hasNames(Column.names(before))
        && stored(among(before, columns)).equals(stored(among(fresh.columns(), columns)));
  }

  private static List<Column> stored(List<Column> columns) {
    return columns.stream().map(Column::asStored).toList();
  }

  /** Whatever is read of a version is read for the times that it is valid. */
  private List<Column> among(List<Column> columns, ColumnSet set) {
    List<Column> own = model.timing().keepsVersions() ? Versions.withoutValidity(columns) : columns;
    return columns.stream()
        .filter(column -> set.contains(column.name()) || !own.contains(column))
        .toList();
  }

  private List<Column> oldColumns() {
    if (oldColumns == null) {
      oldColumns = published.get().columns(old().storage()).orElse(List.of());
    }
    return oldColumns;
  }

  private RelationPair pair(String relation) {
    return new RelationPair(published.get(), old().storage().sql(), bench.session(), relation);
  }

  private Published old() {
    return state.published().orElseThrow();
  }
}
