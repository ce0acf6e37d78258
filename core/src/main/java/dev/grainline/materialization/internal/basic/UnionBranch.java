package dev.grainline.materialization.internal.basic;

import dev.grainline.check.Checks;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.aggregating.Grouping;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.model.Keys;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One input of a union.
 *
 * @param time the union's column that places this branch's rows
 */
record UnionBranch(
    Named<Settings> declared, Input input, List<String> properties, Optional<String> time) {
  static final Key<List<String>> PROPERTIES =
      Key.of(
              "properties",
              Shapes.NAMES,
              "The columns of the input, before select, that go into the properties map as text.")
          .orElse(List.of());
  static final Section KEYS =
      Section.of(
          "a branch",
          ModelKeys.FROM.required(),
          ModelKeys.JOIN,
          ModelKeys.WHERE,
          ModelKeys.SELECT,
          PROPERTIES,
          Checks.TESTS);

  static UnionBranch of(Definition definition, Named<Settings> declared) {
    Settings settings = declared.value();
    Settings shaping = settings;
    Optional<String> time = definition.model().find(Keys.TIME);
    Timing origin = definition.node(settings.get(ModelKeys.FROM).ref()).timing();
    boolean isOnlyRenamed =
        origin.isTimed()
            && time.flatMap(name -> selected(settings, name))
                .filter(origin.timeColumn()::equalsIgnoreCase)
                .isPresent();
    if (time.isPresent() && !isOnlyRenamed) {
      shaping = shaping.with(Keys.TIME, time.get());
    }
    Input input = Input.of(definition, shaping);
    return new UnionBranch(
        declared,
        input,
        settings.get(PROPERTIES).stream().distinct().toList(),
        time.or(input::time));
  }

  String name() {
    return declared.name();
  }

  /** Its rows, with the columns that {@link #map} reads. */
  Rows rows(Context context, Timing reader, Interval range) {
    return input.rows(context, reader, range, reading());
  }

  /** The columns that it gives to the union, then its properties as {@code map}, then any ds. */
  Flow trace(Tracer tracer, Timing reader, List<String> grain, Column map) {
    Flow rows = input.trace(tracer, reader, reading());
    List<TracedColumn> values = new ArrayList<>();
    for (String name : properties) {
      values.add(
          rows.listed(Input.Reading.original(name))
              .orElseGet(() -> tracer.require(rows, name, declared.value().at(PROPERTIES))));
    }
    return rows.passed(reader)
        .keeping(column -> isShared(column.name(), grain) && !leavesEmpty(column.name()))
        .plus(List.of(TracedColumn.of(map, values)))
        .endingInDs(rows);
  }

  private Input.Reading reading() {
    Set<String> redefined =
        properties.stream().filter(this::isRedefined).collect(Collectors.toSet());
    return new Input.Reading(false, List.of(), Set.copyOf(properties), redefined);
  }

  /** The columns of its rows that it gives to the union. */
  List<Column> shared(Rows rows, Timing reader, List<String> grain) {
    return Grouping.passed(reader, rows).stream()
        .filter(column -> isShared(column.name(), grain))
        .toList();
  }

  /** Whether {@code select} gives the column as a bare NULL, which says nothing of its type. */
  boolean leavesEmpty(String column) {
    return selected(declared.value(), column).filter("null"::equalsIgnoreCase).isPresent();
  }

  /** Its properties, as a map of text. */
  String map(Dialect dialect, Rows rows) {
    List<String> values = new ArrayList<>();
    for (String name : properties) {
      Location at = declared.value().at(PROPERTIES);
      Column column =
          !isRedefined(name)
              ? rows.require(name, at)
              : Column.find(rows.columns(), Input.Reading.original(name))
                  .orElseThrow(
                      () ->
                          GrainlineException.failed(
                              at,
                              "properties are read before select, and the input has no column \""
                                  + name
                                  + "\"",
                              "compute it in a model that the branch reads"));
      values.add(dialect.text("branch." + column.sql(), column.type()));
    }
    return dialect.textMap(properties.stream().map(Sql::text).toList(), values);
  }

  private boolean isRedefined(String column) {
    return selected(declared.value(), column).isPresent();
  }

  private boolean isShared(String column, List<String> grain) {
    Settings settings = declared.value();
    if (column.equalsIgnoreCase(TimeSql.DS) || time.filter(column::equalsIgnoreCase).isPresent()) {
      return true;
    }
    return settings.has(ModelKeys.SELECT)
        ? selected(settings, column).isPresent()
        : grain.stream().anyMatch(column::equalsIgnoreCase)
            || properties.stream().noneMatch(column::equalsIgnoreCase);
  }

  /** The expression that {@code select} gives a column, without quotes. */
  private static Optional<String> selected(Settings settings, String column) {
    return settings.find(ModelKeys.SELECT).orElse(List.of()).stream()
        .filter(item -> item.name().equalsIgnoreCase(column))
        .map(item -> item.value().toString().strip().replace("\"", ""))
        .findFirst();
  }
}
