package dev.grainline.materialization.internal.aggregating;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Layout;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How the kinds that group rows by their grain name the groups, and order the rows in one. */
public final class Grouping {
  private Grouping() {}

  /** The grain, without a {@code ds} that only names the model's partition. */
  public static List<Column> keys(Model model, Timing timing, Rows input) {
    return input.require(model.grain(), model.at(ModelKeys.GRAIN)).stream()
        .filter(key -> timing.calendar().isEmpty() || !key.isNamed(TimeSql.DS))
        .distinct()
        .toList();
  }

  /** The {@link #keys}, for a kind that groups and joins by them as they are. */
  public static List<Column> entityKeys(Dialect dialect, Model model, Timing timing, Rows input) {
    List<Column> keys = keys(model, timing, input);
    for (Column key : keys) {
      if (!dialect.groupsBy(key.type())) {
        throw GrainlineException.failed(
            model.at(ModelKeys.GRAIN),
            "this engine cannot follow an entity by \""
                + key.name()
                + "\", which is of type "
                + key.type(),
            "select its parts as columns, and make those the grain");
      }
    }
    return keys;
  }

  /** The column that holds the model's partition, if it has partitions. */
  public static List<Column> partition(Timing timing) {
    return timing.calendar().stream()
        .map(calendar -> new Column(Input.PARTITION, TimeSql.dsColumn(calendar.size()).type()))
        .toList();
  }

  /** The input's columns that a model with this timing can pass on. */
  public static List<Column> passed(Timing timing, Rows input) {
    return timing.calendar().isPresent() ? input.passed() : input.visible();
  }

  public static List<Column> concat(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  /** The columns, comma-separated. */
  public static String list(List<Column> columns) {
    return Sql.quoteAll(Column.names(columns));
  }

  /** A GROUP BY clause, on a new line; nothing for no columns. */
  public static String groupBy(List<Column> columns) {
    return columns.isEmpty() ? "" : "\nGROUP BY " + list(columns);
  }

  /** The same, with a stand-in for each column that the engine cannot group by. */
  public static String groupBy(Dialect dialect, List<Column> columns) {
    return columns.isEmpty()
        ? ""
        : columns.stream()
            .map(
                key ->
                    dialect.groupsBy(key.type())
                        ? key.sql()
                        : dialect.comparable(key.sql(), key.type()))
            .collect(joining(", ", "\nGROUP BY ", ""));
  }

  /** The columns that an {@code order_by} names. */
  public static List<String> ordering(List<String> orderBy) {
    return orderBy.stream().map(term -> Layout.Order.parse(term).column()).toList();
  }

  /**
   * The terms of an ORDER BY. A value comes before NULL in either direction.
   *
   * @param orderBy names, each of which may be followed by {@code desc}
   * @param ties the columns that settle what {@code orderBy} leaves open
   */
  public static String order(
      Dialect dialect,
      Rows input,
      List<String> orderBy,
      Location at,
      List<Column> ties,
      boolean isReversed) {
    Map<Column, Boolean> descending = new LinkedHashMap<>();
    for (String term : orderBy) {
      Layout.Order order = Layout.Order.parse(term);
      descending.putIfAbsent(input.require(order.column(), at), order.isDescending() != isReversed);
    }
    ties.forEach(column -> descending.putIfAbsent(column, isReversed));
    return descending.entrySet().stream()
        .map(
            term ->
                dialect.comparable(term.getKey().sql(), term.getKey().type())
                    + (term.getValue() ? " DESC" : "")
                    + " NULLS LAST")
        .collect(joining(", "));
  }
}
