package dev.grainline.run.internal.test;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.aggregate.Output;
import dev.grainline.check.Check;
import dev.grainline.check.Subject;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.build.RangeQuery;
import dev.grainline.run.internal.build.Scatter;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A source's or a model's rows, as its tests see them.
 *
 * @param stored the columns of the relations, which for the current rows of a history are more than
 *     its own
 * @param written a relation that holds at least the rows of {@code range}
 * @param table the whole table, as it is or as it will be
 * @param isFresh whether the rows are just as the model's query gave them
 */
public record RowsUnderTest(
    Node node,
    Context context,
    List<Column> stored,
    String written,
    String table,
    Interval range,
    Past past,
    boolean isFresh)
    implements Subject {

  /** What the ledger knows of the partitions in and before the range. */
  record Past(IntervalSet open, IntervalSet earlier, IntervalSet settled, IntervalSet skipped) {
    static final Past NONE =
        new Past(IntervalSet.EMPTY, IntervalSet.EMPTY, IntervalSet.EMPTY, IntervalSet.EMPTY);

    static Past of(Node node, NodeState state, IntervalSet times, Optional<Interval> open) {
      Interval range = Scatter.around(times);
      return new Past(
          Availability.open(node, open),
          Audits.earlier(state, range),
          state.clean(),
          IntervalSet.of(range).minus(times));
    }
  }

  /** A relation of the rows of a range, with no other partition to compare them with. */
  public static Subject alone(
      Node node, Context context, List<Column> columns, String relation, Interval range) {
    return new RowsUnderTest(node, context, columns, relation, relation, range, Past.NONE, false);
  }

  /** Some or all of the rows of a source, a view or a table. */
  static Subject unpartitioned(Bench bench, Node node, String rows) {
    Context context = bench.context();
    return new RowsUnderTest(
        node,
        context,
        bench.columns(node),
        rows,
        context.whole(node),
        Interval.ALL,
        Past.NONE,
        false);
  }

  /** A range of the partitions that are published. */
  static Subject published(
      Node node, Context context, NodeState state, List<Column> columns, Interval range) {
    String table = state.published().orElseThrow().storage().sql();
    Past past = Past.of(node, state, IntervalSet.of(range), state.open());
    return new RowsUnderTest(node, context, columns, table, table, range, past, false);
  }

  /** The rows of a draft, given their relation and that of the whole table. */
  public static Subject drafted(RangeQuery draft, String written, String table) {
    ModelNode model = draft.to().model();
    Past past = Past.of(model, draft.state(), draft.times(), draft.open());
    return new RowsUnderTest(
        model, draft.context(), draft.rows().columns(), written, table, draft.range(), past, true);
  }

  /**
   * Whether a model's query gives each key once. Two keys may become one after the grouping: by the
   * cast to a declared type, or as a timestamp is stored, in microseconds. And a row may become
   * several, by an {@code expr} that calls a function such as {@code unnest}.
   */
  private static boolean givesUniqueKeys(ModelNode model, List<Column> columns) {
    List<String> grain = model.declared().grain();
    return model.recipe().groupsByGrain()
        && model.declared().columns().stream()
            .flatMap(column -> column.value().find(ModelKeys.EXPR).stream())
            .noneMatch(expr -> model.template(expr).render(hole -> "NULL").contains("("))
        && model.declared().typedColumns().stream().noneMatch(column -> column.isAmong(grain))
        && columns.stream()
            .filter(column -> column.isAmong(grain))
            .allMatch(column -> isStoredExactly(column.type()));
  }

  /** A query's rows with the values that a table would give back. */
  public static String asStored(Rows rows, Dialect dialect) {
    List<Output> outputs =
        rows.columns().stream()
            .map(
                column ->
                    column.type() instanceof SqlType.Simple && column.type() != SqlType.Simple.JSON
                        ? new Output(column, dialect.cast(column.sql(), column.stored()))
                        : Rows.same(column))
            .toList();
    return Sql.subquery(Rows.of(outputs, rows.as("computed")).select());
  }

  private static boolean isStoredExactly(SqlType type) {
    return type instanceof SqlType.Decimal
        || (type instanceof SqlType.Simple
            && type != SqlType.Simple.TIMESTAMP
            && type != SqlType.Simple.TIMESTAMPTZ);
  }

  @Override
  public IntervalSet open() {
    return past.open();
  }

  @Override
  public IntervalSet earlier() {
    return past.earlier();
  }

  @Override
  public IntervalSet skipped() {
    return past.skipped();
  }

  @Override
  public IntervalSet settled() {
    return past.settled();
  }

  @Override
  public boolean isUniqueByGrain() {
    return isFresh && node instanceof ModelNode model && givesUniqueKeys(model, stored);
  }

  @Override
  public Optional<Calendar> calendar() {
    return node.calendar();
  }

  @Override
  public List<Column> columns() {
    return node.timing().form() == Timing.Form.CURRENT ? Versions.withoutValidity(stored) : stored;
  }

  @Override
  public List<String> grain() {
    return node instanceof ModelNode model ? model.declared().grain() : List.of();
  }

  @Override
  public String rows() {
    if (!node.timing().keepsVersions()) {
      return labelled(written, range);
    }
    String begun = partitionOf(Versions.VALID_FROM, range);
    return versions(
        inZone(written) + " AS versions",
        begun,
        context.time().within(Versions.VALID_FROM, Versions.type(stored), range),
        range);
  }

  @Override
  public String contents(Interval span) {
    if (!node.timing().keepsVersions()) {
      return labelled(range.equals(span) ? written : table, span);
    }
    return versions(
        inZone(table) + " AS versions\nCROSS JOIN " + context.time().calendar(span, size()),
        "calendar.ds",
        partitionOf(Versions.VALID_FROM, span) + " <= calendar.ds",
        span);
  }

  @Override
  public Optional<String> alive(Interval span) {
    if (!(node instanceof ModelNode model && model.recipe().isEntityHistory())) {
      return Optional.empty();
    }
    String keys = Sql.quoteAll(grain());
    return Optional.of(
        Sql.subquery(
            model
                .recipe()
                .lifeSpans(context, table)
                .map(
                    spans ->
                        "SELECT "
                            + keys
                            + ", calendar.ds AS "
                            + PARTITION
                            + "\nFROM "
                            + Sql.subquery(spans)
                            + " AS lives\nCROSS JOIN "
                            + context.time().calendar(span, size())
                            + "\nWHERE valid_from <= calendar.ds AND calendar.ds < valid_to")
                .orElseGet(
                    () ->
                        "SELECT "
                            + keys
                            + ", "
                            + PARTITION
                            + " FROM "
                            + contents(span)
                            + " AS contents"
                            + Sql.where(
                                node.timing().form() == Timing.Form.VERSIONS
                                    ? Versions.IS_CURRENT
                                    : "TRUE"))));
  }

  @Override
  public Optional<Relation> input(Interval span) {
    if (!(node instanceof ModelNode model)) {
      return Optional.empty();
    }
    Rows rows = model.recipe().inputs().get(0).rows(context, node.timing(), span);
    String partition = calendar().isPresent() ? Input.PARTITION : "0";
    return Optional.of(
        new Relation(
            "(SELECT *, " + partition + " AS " + PARTITION + " FROM " + rows.as("input") + ")",
            rows.columns()));
  }

  @Override
  public void store(Check check, Map<Interval, String> selects) {
    if (context.catalog() instanceof Bench bench) {
      bench.storeFailures(node.ref(), check.name(), selects);
    }
  }

  @Override
  public String whole(Ref other) {
    return other.equals(node.ref()) ? visible(table) : context.whole(context.node(other));
  }

  @Override
  public String query(Template sql, Optional<String> column, Interval partition) {
    Interval window = calendar().isPresent() ? partition : Interval.ALL;
    return RelationNames.render(
        sql,
        context,
        Optional.of(node.name()),
        hole ->
            switch (hole.kind()) {
              case THIS -> own(window);
              case REF, SOURCE ->
                  hole.ref().equals(Optional.of(node.ref()))
                      ? own(window)
                      : context.cut(context.node(hole.ref().orElseThrow()), window);
              case AS_OF -> context.asOf(context.node(hole.ref().orElseThrow()), window.end());
              case COLUMN -> quote(column.orElseThrow());
              case DS -> context.time().ds(window.start(), size());
              case NEXT_DS ->
                  context.time().boundary(window.end(), TimeSql.dsColumn(size()).type());
              case PREVIOUS -> throw new IllegalStateException(hole + " was not refused");
            });
  }

  @Override
  public String expression(Template sql, Optional<String> column) {
    return RelationNames.render(
        sql,
        context,
        Optional.of(node.name()),
        hole ->
            switch (hole.kind()) {
              case THIS -> whole(node.ref());
              case REF, SOURCE, AS_OF -> whole(hole.ref().orElseThrow());
              case COLUMN -> quote(column.orElseThrow());
              case DS -> PARTITION;
              case NEXT_DS ->
                  "("
                      + PARTITION
                      + " + INTERVAL "
                      + (size() == PartitionSize.WEEK ? "'7' day" : "'1' " + size())
                      + ")";
              case PREVIOUS -> throw new IllegalStateException(hole + " was not refused");
            });
  }

  private String own(Interval partition) {
    return "(SELECT "
        + Sql.quoteAll(Column.names(columns()))
        + " FROM "
        + contents(partition)
        + " AS contents)";
  }

  private String visible(String relation) {
    return node.timing().form() == Timing.Form.CURRENT
        ? Sql.subquery(Versions.current(relation, stored))
        : relation;
  }

  /** Tests see zoned values in the project's zone, as models do, whatever zone a table keeps. */
  private String inZone(String relation) {
    return Bench.inZone(stored, relation, zoned -> context.dialect().inZone(zoned, context.zone()));
  }

  private String labelled(String rows, Interval span) {
    String relation = inZone(rows);
    return calendar()
        .map(
            calendar ->
                "(SELECT *, ds AS "
                    + PARTITION
                    + " FROM "
                    + relation
                    + " AS tested WHERE "
                    + context.time().within(TimeSql.dsColumn(calendar.size()), span)
                    + ")")
        .orElse("(SELECT *, 0 AS " + PARTITION + " FROM " + relation + " AS tested)");
  }

  /** Versions as they were known at the end of the partition that each is judged in. */
  private String versions(String from, String partition, String condition, Interval span) {
    String isOpen =
        "("
            + Versions.IS_CURRENT
            + " OR "
            + partitionOf(Versions.VALID_TO, span)
            + " > "
            + partition
            + ")";
    List<String> items = new ArrayList<>(Versions.known(context.time(), columns(), isOpen));
    items.add(partition + " AS " + PARTITION);
    boolean showsCurrentOnly = node.timing().form() == Timing.Form.CURRENT;
    return Sql.subquery(
        Sql.select(items, from)
            + Sql.where(showsCurrentOnly ? Sql.and(List.of(condition, isOpen)) : condition));
  }

  private String partitionOf(String column, Interval span) {
    return context.time().partitionOf("versions." + column, Versions.type(stored), size(), span);
  }

  private PartitionSize size() {
    return node.timing().size().orElseThrow();
  }
}
