package dev.grainline.materialization.internal.input;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.aggregate.Output;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Input.Reading;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.columns.Unlisted;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@code join}, {@code where} and {@code select} make of the rows that {@code from} names. */
public final class FromShape {
  private final Definition definition;
  private final Settings settings;
  private final Node origin;
  private final Optional<String> time;
  private final List<Join> joins;
  private final Optional<SqlSource> where;
  private final Optional<List<Named<SqlSource>>> select;

  public FromShape(Definition definition, Settings settings, Node origin, Optional<String> time) {
    this.definition = definition;
    this.settings = settings;
    this.origin = origin;
    this.time = time;
    this.joins =
        settings.get(ModelKeys.JOIN).stream()
            .flatMap(join -> Join.of(definition, join, origin.timing()).stream())
            .toList();
    this.where = settings.find(ModelKeys.WHERE);
    this.select = settings.find(ModelKeys.SELECT);
  }

  /** The keys that it was read from. */
  public Settings settings() {
    return settings;
  }

  public List<Join> joins() {
    return joins;
  }

  /** The origin with the joined columns; an untimed origin is joined as of {@code partition}. */
  public Rows joined(
      Context context, String relation, Interval window, Optional<Output> partition) {
    List<Column> columns = new ArrayList<>(context.catalog().columns(origin));
    List<String> items = new ArrayList<>(List.of("input.*"));
    StringBuilder from = new StringBuilder(relation + " AS input");
    Optional<Output> at = partition;
    if (origin.timing().isTimed() && !joins.isEmpty()) {
      Column column = context.timeColumn(origin);
      at = Optional.of(new Output(column, "input." + column.sql()));
    }
    Join.Left left = new Join.Left(new LinkedHashMap<>(), at, window);
    columns.forEach(column -> left.add(column.name(), "input." + column.sql()));
    for (Join join : joins) {
      from.append('\n').append(join.clause(context, left));
      for (Output added : join.columns(context, left)) {
        items.add(added.item());
        columns.add(added.column());
        left.add(added.column().name(), added.sql());
      }
    }
    items.set(
        0,
        context
                .dialect()
                .broadcast(joins.stream().flatMap(join -> join.broadcastAlias().stream()).toList())
            + items.get(0));
    return new Rows(Sql.select(items, from.toString()), columns);
  }

  /** The query that applies {@code where} and {@code select} to joined rows. */
  public String select(
      Context context, Rows input, Reading reading, Function<Template.Hole, String> fill) {
    Function<SqlSource, String> render =
        sql ->
            Sql.group(
                RelationNames.render(
                    definition.template(sql),
                    context,
                    Optional.empty(),
                    List.of(origin.name()),
                    fill));
    String condition = where.map(render).orElse("TRUE");
    if (select.isEmpty() && condition.equals("TRUE")) {
      return input.select();
    }
    boolean isGuarded = reading.keepsFiltered() && !condition.equals("TRUE");
    List<String> items = new ArrayList<>();
    for (Named<SqlSource> item : select.orElse(List.of())) {
      boolean isNeeded =
          Stream.concat(reading.unguarded().stream(), time.stream())
              .anyMatch(item.name()::equalsIgnoreCase);
      String value = render.apply(item.value());
      items.add(
          (isGuarded && !isNeeded ? "CASE WHEN " + condition + " THEN " + value + " END" : value)
              + " AS "
              + quote(item.name()));
    }
    if (select.isEmpty()) {
      items.add("*");
    } else {
      List<String> carried = new ArrayList<>(reading.carried());
      time.ifPresent(carried::add);
      carried.addAll(List.of(TimeSql.DS, Input.PARTITION));
      List<String> selected = select.get().stream().map(Named::name).toList();
      input.columns().stream()
          .filter(column -> column.isAmong(carried) && !column.isAmong(selected))
          .forEach(column -> items.add(column.sql()));
    }
    input.columns().stream()
        .filter(column -> column.isAmong(reading.originals()))
        .forEach(
            column -> items.add(column.sql() + " AS " + quote(Reading.original(column.name()))));
    if (isGuarded) {
      items.add("coalesce(" + condition + ", FALSE) AS " + Input.KEPT);
    }
    return Sql.select(items, input.as(quote(origin.name())))
        + Sql.where(isGuarded ? "TRUE" : condition);
  }

  /** The columns of {@link #joined}. */
  public Flow traceJoined(Tracer tracer) {
    Flow rows = tracer.relation(origin);
    Optional<TracedColumn> at =
        rows.find(origin.timing().timeColumn()).filter(unused -> origin.timing().isTimed());
    for (Join join : joins) {
      rows = join.trace(tracer, rows, at);
    }
    return rows;
  }

  /** The columns of {@link #select}. */
  public Flow traceSelect(Tracer tracer, Flow input, Reading reading) {
    List<Tracer.Item> items =
        select.orElse(List.of()).stream()
            .map(item -> new Tracer.Item(item.name(), definition.template(item.value())))
            .toList();
    Flow selected =
        Flow.of(
            tracer.select(
                input, origin.name(), Input.PARTITION, items, where.map(definition::template)));
    if (select.isEmpty()) {
      return input;
    }
    List<String> named = Stream.concat(reading.carried().stream().sorted(), time.stream()).toList();
    Flow known = input.listing(named.stream().flatMap(name -> input.find(name).stream()).toList());
    List<String> carried =
        Stream.concat(named.stream(), Stream.of(TimeSql.DS, Input.PARTITION)).toList();
    Flow rows =
        selected
            .listing(known.keeping(column -> column.isAmong(carried)).columns())
            .plus(
                known.columns().stream()
                    .filter(column -> column.isAmong(reading.originals()))
                    .map(column -> column.named(Reading.original(column.name())))
                    .toList());
    return input
        .unlisted()
        .filter(unused -> rows.listed(TimeSql.DS).isEmpty())
        .map(others -> rows.opened(new Unlisted(others.namesakes(), others.fixed(), true)))
        .orElse(rows);
  }

  /** Whether {@code select} gives this name to anything but the column itself. */
  public boolean redefines(String column) {
    return select.orElse(List.of()).stream()
        .filter(item -> item.name().equalsIgnoreCase(column))
        .anyMatch(
            item -> !item.value().toString().strip().replace("\"", "").equalsIgnoreCase(column));
  }

  public Stream<Template.Hole> holes() {
    return Stream.concat(where.stream(), select.orElse(List.of()).stream().map(Named::value))
        .flatMap(sql -> definition.template(sql).holes().stream());
  }

  /** The relations that subqueries in {@code where} and {@code select} read. */
  public Stream<Template.Hole> mentioned() {
    return holes().filter(hole -> hole.ref().isPresent());
  }
}
