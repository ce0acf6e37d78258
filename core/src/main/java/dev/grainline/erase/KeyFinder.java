package dev.grainline.erase;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ingest.SourceCopies;
import dev.grainline.ledger.Published;
import dev.grainline.lineage.internal.KeyColumns;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the rows that hold the keys. It changes nothing. */
final class KeyFinder {
  /** Fewer than an engine may refuse to write to in one statement. */
  private static final int PARTITIONS_AT_ONCE = 90;

  private final Warehouse warehouse;
  private final Bench bench;
  private final KeyColumns keyColumns;
  private final HashedKeys keys;
  private final Consumer<String> notes;
  private final Dialect dialect;
  private final List<FoundRows> traces = new ArrayList<>();

  /** A relation to search, with the column that places its rows. */
  private record Place(
      Node node, String name, String relation, List<Column> columns, String time) {}

  private KeyFinder(
      Warehouse warehouse,
      Bench bench,
      KeyColumns keyColumns,
      HashedKeys keys,
      Consumer<String> notes) {
    this.notes = notes;
    this.warehouse = warehouse;
    this.bench = bench;
    this.keyColumns = keyColumns;
    this.keys = keys;
    this.dialect = bench.dialect();
  }

  /** The traces, in build order; {@code notes} is told where the keys may be besides. */
  static List<FoundRows> of(
      Warehouse warehouse,
      Bench bench,
      KeyColumns keyColumns,
      HashedKeys keys,
      Consumer<String> notes) {
    KeyFinder survey = new KeyFinder(warehouse, bench, keyColumns, keys, notes);
    for (Ref ref : warehouse.project().graph().order()) {
      if (warehouse.states().isBorrowed(ref)) {
        continue;
      }
      Node node = warehouse.project().node(ref);
      if (node instanceof ModelNode model) {
        survey.model(model);
      } else if (node instanceof SourceNode source && !keyColumns.of(ref).isEmpty()) {
        survey.source(source);
      }
    }
    return survey.traces;
  }

  /** Whether a change of it restates all that reads it, as a change of an untimed file does. */
  static boolean isLookup(Project project, Node node) {
    return !node.timing().isFromTimedData()
        && Stream.concat(
                Stream.of(node.ref()), project.graph().ancestors(List.of(node.ref())).stream())
            .map(ref -> project.node(ref).declared())
            .allMatch(each -> !(each instanceof Source source) || SourceKeys.isFiles(source));
  }

  private void source(SourceNode source) {
    SourceCopies copies = warehouse.sources().copies(source.declared(), bench.session());
    Map<String, KeyColumns.Role> roles = keyColumns.of(source.ref());
    String time = source.timing().time().orElse("");
    for (TableName table : copies.tables()) {
      Place place = place(source, table, time).orElseThrow();
      List<String> conditions = new ArrayList<>(owned(place, roles));
      owners(place, roles).forEach(key -> conditions.addAll(copies.unreadRows(table, key, keys)));
      delete(place, conditions, FoundRows.Kind.DELETED);
      suspect(place, roles, !SourceKeys.isFiles(source.declared()));
    }
    copies
        .readInPlace()
        .ifPresent(
            relation -> {
              List<Column> columns = bench.describe("SELECT * FROM " + relation + " AS t");
              hide(
                  new Place(source, source.ref().toString(), relation + " AS t", columns, time),
                  roles);
            });
  }

  private void model(ModelNode model) {
    place(model, bench.internal("observed", model.ref()), TimeSql.DS)
        .ifPresent(place -> search(place, keyColumns.observed(model), FoundRows.Kind.OBSERVED));
    Map<String, KeyColumns.Role> roles = keyColumns.of(model.ref());
    Optional<Published> found = warehouse.states().get(model.ref()).published();
    if (found.isEmpty() || roles.isEmpty()) {
      return;
    }
    Published published = found.get();
    String time =
        switch (published.form()) {
          case PARTITIONED -> TimeSql.DS;
          case VERSIONS, CURRENT -> Versions.VALID_FROM;
          case SOURCE, VIEW, TABLE -> model.timing().time().orElse("");
        };
    if (published.form() != Timing.Form.VIEW) {
      Stream.concat(
              Stream.of(published.storage()),
              RejectsNode.beside(published.table(), bench.session()).stream())
          .flatMap(table -> place(model, table, time).stream())
          .forEach(place -> search(place, roles, FoundRows.Kind.DELETED));
    } else if (!EntityKeys.declared(model.declared()).isEmpty()) {
      place(model, published.table(), time).ifPresent(place -> hide(place, roles));
    }
  }

  private Optional<Place> place(Node node, TableName table, String time) {
    return bench
        .session()
        .columns(table)
        .map(columns -> new Place(node, table.toString(), table.sql(), columns, time));
  }

  private void search(Place place, Map<String, KeyColumns.Role> roles, FoundRows.Kind kind) {
    delete(place, owned(place, roles), kind);
    suspect(
        place,
        roles,
        kind == FoundRows.Kind.OBSERVED
            || (place.node instanceof ModelNode model && Edit.goesForward(model)));
    for (Column column : place.columns) {
      KeyColumns.Role role = roles.get(column.name());
      if (role != null && role != KeyColumns.Role.OWNER) {
        clear(place, column, role);
      }
    }
  }

  /**
   * Rows that have nothing in the key's column may have the key under a name that it had before.
   * Another column may equal it by chance, so they are only reported.
   *
   * @param keepsOldColumns whether the table has every column that its rows ever had
   */
  private void suspect(Place place, Map<String, KeyColumns.Role> roles, boolean keepsOldColumns) {
    List<Column> owners = owners(place, roles);
    if (!roles.containsValue(KeyColumns.Role.OWNER) || !(keepsOldColumns || owners.isEmpty())) {
      return;
    }
    List<String> keyless = new ArrayList<>(List.of("TRUE"));
    owners.forEach(column -> keyless.add(column.sql() + " IS NULL"));
    if (!hasRows(place, Sql.and(keyless))) {
      return;
    }
    String fix =
        place.node.ref().isSource()
            ? "add it to the aliases of the key's column"
            : "declare its entity in the model's columns";
    for (Column column : place.columns) {
      if (HashedKeys.fits(column.type())
          && !roles.containsKey(column.name())
          && !column.name().startsWith("__")
          && hasRows(place, Sql.and(keyless) + " AND " + keys.areIn(column, bench.session()))) {
        notes.accept(
            "%s: rows with no key have this one in the column %s; if that is the key's former name, %s, and erase again"
                .formatted(place.name, column.name(), fix));
      }
    }
  }

  private boolean hasRows(Place place, String condition) {
    return !bench
        .session()
        .query("SELECT 1 FROM " + place.relation + Sql.where(condition) + "\nLIMIT 1")
        .isEmpty();
  }

  private static List<Column> owners(Place place, Map<String, KeyColumns.Role> roles) {
    return place.columns.stream()
        .filter(column -> roles.get(column.name()) == KeyColumns.Role.OWNER)
        .filter(column -> HashedKeys.fits(column.type()))
        .toList();
  }

  /** The condition that a row is an erased entity's; none if no column tells. */
  private List<String> owned(Place place, Map<String, KeyColumns.Role> roles) {
    return owners(place, roles).stream()
        .map(column -> keys.areIn(column, bench.session()))
        .reduce((a, b) -> a + " OR " + b)
        .stream()
        .toList();
  }

  private void delete(Place place, List<String> conditions, FoundRows.Kind kind) {
    for (String condition : conditions) {
      trace(
          place,
          condition,
          kind,
          times -> List.of("DELETE FROM " + place.relation + Sql.where(condition)));
    }
  }

  private void hide(Place place, Map<String, KeyColumns.Role> roles) {
    owned(place, roles)
        .forEach(condition -> trace(place, condition, FoundRows.Kind.HIDDEN, times -> List.of()));
  }

  /** Takes the keys out of rows that stay. Where those can be computed again, they then are. */
  private void clear(Place place, Column column, KeyColumns.Role role) {
    if (HashedKeys.fits(column.type()) && role == KeyColumns.Role.MENTION) {
      String state =
          Column.find(place.columns, column.name() + "__state")
              .map(each -> ", " + each.sql() + " = NULL")
              .orElse("");
      update(place, column.sql() + " = NULL" + state, keys.areIn(column, bench.session()));
    } else if (column.type() instanceof SqlType.ArrayOf array && HashedKeys.fits(array.element())) {
      for (String isKey : keys.areInListed("__key", array.element(), bench.session())) {
        String cleared =
            role == KeyColumns.Role.MEMBER
                ? dialect.filter(column.sql(), "__key", "NOT " + isKey)
                : dialect.transform(
                    column.sql(), "__key", "CASE WHEN NOT " + isKey + " THEN __key END");
        update(
            place,
            column.sql() + " = " + cleared,
            dialect.length(dialect.filter(column.sql(), "__key", isKey)) + " > 0");
      }
    }
  }

  private void update(Place place, String assignments, String condition) {
    String statement = "UPDATE " + place.relation + " SET " + assignments + Sql.where(condition);
    Optional<Column> ds =
        Column.find(place.columns, TimeSql.DS).filter(column -> column.isNamed(place.time));
    trace(
        place,
        condition,
        FoundRows.Kind.CLEARED,
        times -> {
          if (ds.isEmpty()
              || place.node.calendar().isEmpty()
              || times.overlaps(IntervalSet.UNDATED)) {
            return List.of(statement);
          }
          Calendar calendar = place.node.calendar().get();
          List<String> statements = new ArrayList<>();
          for (IntervalSet left = times; !left.isEmpty(); ) {
            Interval piece =
                new Interval(left.start(), calendar.plus(left.start(), PARTITIONS_AT_ONCE));
            statements.add(statement + " AND " + bench.context().time().within(ds.get(), piece));
            left = left.minus(piece);
          }
          return statements;
        });
  }

  private void trace(
      Place place,
      String condition,
      FoundRows.Kind kind,
      Function<IntervalSet, List<String>> removal) {
    Optional<Column> time =
        Column.find(place.columns, place.time).filter(column -> column.type().isTemporal());
    String hour =
        time.map(column -> bench.context().time().wallClock(column.sql(), column.type()))
            .map(
                wall ->
                    dialect.truncate(
                        PartitionSize.HOUR, dialect.cast(wall, SqlType.Simple.TIMESTAMP)))
            .orElse(dialect.cast("NULL", SqlType.Simple.TIMESTAMP));
    List<Row> groups =
        bench
            .session()
            .query(
                "SELECT "
                    + hour
                    + ", count(*) FROM "
                    + place.relation
                    + Sql.where(condition)
                    + "\nGROUP BY 1");
    if (groups.isEmpty()) {
      return;
    }
    int hours = time.filter(column -> column.type() == SqlType.Simple.DATE).isPresent() ? 24 : 1;
    Interval undated = isLookup(warehouse.project(), place.node) ? Interval.ALL : Interval.UNDATED;
    IntervalSet found =
        IntervalSet.of(
            groups.stream()
                .map(
                    group ->
                        group.isNull(0)
                            ? undated
                            : new Interval(
                                Interval.clamp(group.time(0)),
                                Interval.clamp(group.time(0).plusHours(hours))))
                .toList());
    IntervalSet partitions =
        place.node.calendar().map(calendar -> calendar.cover(found)).orElse(found);
    IntervalSet times =
        place.time.equals(Versions.VALID_FROM)
            ? partitions.onward().intersect(warehouse.states().get(place.node.ref()).built())
            : partitions;
    long rows = groups.stream().mapToLong(group -> group.number(1)).sum();
    traces.add(new FoundRows(place.node, place.name, kind, rows, times, removal.apply(partitions)));
  }
}
