package dev.grainline.materialization;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.materialization.internal.input.StoredTypes;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a recipe needs to write its SQL: its inputs, cut to any window, and its own earlier rows.
 *
 * @param self the model's table as published, unless it is being built from nothing
 * @param readyThrough in an open partition, how far the inputs are ready; else the end of time
 * @param hasWideSums whether sums of integers are decimals, since one has passed the greatest
 *     bigint
 */
public record Context(
    Catalog catalog,
    Function<Ref, Node> nodes,
    ZoneId zone,
    Optional<String> self,
    LocalDateTime readyThrough,
    boolean seesBeforeStart,
    boolean hasWideSums) {

  public Context(
      Catalog catalog,
      Function<Ref, Node> nodes,
      ZoneId zone,
      Optional<String> self,
      LocalDateTime readyThrough,
      boolean seesBeforeStart) {
    this(catalog, nodes, zone, self, readyThrough, seesBeforeStart, false);
  }

  public static Context of(Catalog catalog, Function<Ref, Node> nodes, ZoneId zone) {
    return new Context(catalog, nodes, zone, Optional.empty(), Interval.END, false);
  }

  public Context withSelf(String table) {
    return new Context(
        catalog, nodes, zone, Optional.of(table), readyThrough, seesBeforeStart, hasWideSums);
  }

  public Context readyThrough(LocalDateTime time) {
    return new Context(catalog, nodes, zone, self, time, seesBeforeStart, hasWideSums);
  }

  /** A context in which sources also give their rows from before the project's start. */
  @Internal
  public Context seeingBeforeStart() {
    return new Context(catalog, nodes, zone, self, readyThrough, true, hasWideSums);
  }

  @Internal
  public Context withWideSums(boolean isWide) {
    return new Context(catalog, nodes, zone, self, readyThrough, seesBeforeStart, isWide);
  }

  /** A column that is to be added up: as a decimal, if it is an integer and sums are wide. */
  @Internal
  public Column summable(Column column) {
    return hasWideSums && column.type().isInteger()
        ? new Column(column.name(), StoredTypes.WIDE_SUM, column.stored())
        : column;
  }

  public Dialect dialect() {
    return catalog.dialect();
  }

  public TimeSql time() {
    return new TimeSql(dialect(), zone);
  }

  public Node node(Ref ref) {
    return nodes.apply(ref);
  }

  /** A query with the columns that the engine says it has. */
  public Rows describe(String select) {
    return new Rows(select, catalog.describe(select));
  }

  /** All of a relation. */
  public String whole(Node node) {
    return cut(node, Interval.ALL);
  }

  /** A timed relation's rows in a window; an scd2 as it was known at the window's end; else all. */
  public String cut(Node node, Interval window) {
    return catalog.inZone(node, stored(node, window));
  }

  private String stored(Node node, Interval window) {
    Timing timing = node.timing();
    if (timing.form() == Timing.Form.VERSIONS && window.hasEnd()) {
      return Sql.subquery(
          Versions.knownAt(this, catalog.relation(node), catalog.columns(node), window.end()));
    }
    if (seesBeforeStart
        && node instanceof ModelNode model
        && model.calendar().isEmpty()
        && timing.isTimed()) {
      // The stored view or table leaves those rows out, so its definition is read in its place.
      return cut(node, Sql.subquery(model.rows(this, Interval.ALL).select()), window);
    }
    return cut(node, catalog.relation(node), window);
  }

  /** The rows in a window of a relation that has the node's columns. */
  String cut(Node node, String relation, Interval window) {
    Timing timing = node.timing();
    boolean leavesOutEarlier = timing.form() == Timing.Form.SOURCE && !seesBeforeStart;
    Interval read = leavesOutEarlier ? window.intersect(timing.extent()) : window;
    if (!timing.isTimed() || read.equals(Interval.ALL)) {
      return relation;
    }
    List<String> conditions = new ArrayList<>();
    Optional<Calendar> calendar = timing.calendar();
    boolean cutsByTime = calendar.isEmpty() || !calendar.get().cover(read).equals(read);
    if (calendar.isPresent()) {
      conditions.add(
          time().within(TimeSql.dsColumn(calendar.get().size()), calendar.get().cover(read)));
    }
    if (cutsByTime) {
      conditions.add(time().within(timeColumn(node), read));
    }
    return "(SELECT * FROM "
        + relation
        + " AS "
        + quote(node.name())
        + " WHERE "
        + Sql.and(conditions)
        + ")";
  }

  /** An scd2, snapshot or cumulative model as it stood at a time: one row for each entity. */
  public String asOf(Node node, LocalDateTime end) {
    if (node.timing().form() == Timing.Form.VERSIONS) {
      return "(SELECT * FROM "
          + cut(node, Interval.until(end))
          + " AS versions WHERE "
          + Versions.IS_CURRENT
          + ")";
    }
    // In an open partition it may not have come as far as the end.
    LocalDateTime last =
        catalog.builtUntil(node, Interval.earlier(end, node.timing().span().end())).minusSeconds(1);
    return cut(node, node.calendar().orElseThrow().partitionAt(last));
  }

  /** The column that places a timed relation's rows. */
  public Column timeColumn(Node node) {
    Location at = node.declared().settings().at(Keys.TIME);
    return requireTime(
        new Rows("", catalog.columns(node)).require(node.timing().timeColumn(), at), at);
  }

  @Internal
  public static Column requireTime(Column column, Location at) {
    if (!column.type().isTemporal()) {
      throw GrainlineException.failed(
          at,
          "the time column \"" + column.name() + "\" is of type " + column.type(),
          "make it a date, a timestamp or a timestamptz");
    }
    return column;
  }

  /** An expression over one row, in which {@code ds} is the column of that name. */
  public String expression(Template template) {
    return Sql.group(
        RelationNames.render(
            template,
            this,
            Optional.empty(),
            hole -> hole.ref().map(ref -> whole(node(ref))).orElse(TimeSql.DS)));
  }

  /** The model's own partition before a boundary, unless that is its start. */
  @Internal
  public Optional<String> partitionBefore(Timing timing, LocalDateTime boundary) {
    Calendar calendar = timing.calendar().orElseThrow();
    return self.filter(unused -> boundary.isAfter(timing.span().start()))
        .map(
            table ->
                "(SELECT * FROM "
                    + table
                    + " AS previous WHERE ds = "
                    + time().ds(calendar.plus(boundary, -1), calendar.size())
                    + ")");
  }
}
