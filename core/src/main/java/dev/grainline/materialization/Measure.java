package dev.grainline.materialization;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A column that is an aggregate. */
public record Measure<A extends Aggregate>(
    String name,
    A aggregate,
    Settings settings,
    Location at,
    List<Template> of,
    Optional<Template> where) {

  /** The model's columns that have an {@code agg}, checked. */
  @Internal
  public static <A extends Aggregate> List<Measure<A>> declared(Definition definition, Key<A> agg) {
    List<Measure<A>> measures = new ArrayList<>();
    for (Named<Settings> column : definition.model().columns()) {
      Settings settings = column.value();
      Optional<A> aggregate = settings.find(agg);
      if (aggregate.isPresent()) {
        Measure<A> measure =
            new Measure<>(
                column.name(),
                aggregate.get(),
                settings,
                column.at(),
                settings.get(AggregateKeys.OF).stream().map(definition::template).toList(),
                settings.find(AggregateKeys.WHERE).map(definition::template));
        measure.check(definition);
        measures.add(measure);
      } else {
        Stream.of(
                AggregateKeys.OF,
                AggregateKeys.WHERE,
                AggregateKeys.WINDOW,
                AggregateKeys.NULLS,
                AggregateKeys.STORE)
            .filter(settings::has)
            .forEach(
                key ->
                    definition
                        .diagnostics()
                        .error(
                            settings.at(key),
                            "\"" + key.name() + "\" belongs to an aggregate",
                            "add agg: to this column"));
      }
    }
    return measures;
  }

  /** For a kind whose output is the grain and the listed columns: each must say how it is made. */
  @Internal
  public static void requireComputed(Definition definition, Key<?> agg) {
    requireComputed(definition, agg, List.of());
  }

  /** The same, for a kind that also gives some columns by itself. */
  @Internal
  public static void requireComputed(Definition definition, Key<?> agg, List<String> given) {
    for (Named<Settings> column : definition.model().columns()) {
      boolean isKey =
          column.name().equalsIgnoreCase(TimeSql.DS)
              || given.stream().anyMatch(column.name()::equalsIgnoreCase)
              || definition.model().grain().stream().anyMatch(column.name()::equalsIgnoreCase);
      if (!isKey && !column.value().has(agg) && !column.value().has(ModelKeys.EXPR)) {
        definition
            .diagnostics()
            .error(
                column.at(),
                "nothing says how \"" + column.name() + "\" is computed",
                "add agg or expr, such as {agg: last, of: "
                    + column.name()
                    + "}, or add it to the grain");
      }
    }
  }

  /** The edges to the lookups that its expressions read. */
  @Internal
  public List<Edge> edges(Definition definition, Timing reader) {
    return Stream.concat(
            settings.get(AggregateKeys.OF).stream(), settings.find(AggregateKeys.WHERE).stream())
        .flatMap(sql -> definition.checkExpression(sql, reader).stream())
        .toList();
  }

  private void check(Definition definition) {
    Diagnostics diagnostics = definition.diagnostics();
    if (of.isEmpty() && aggregate.arity() != Aggregate.Arity.OPTIONAL) {
      diagnostics.error(
          at, aggregate.name() + " needs to know what to aggregate", "add of: EXPRESSION");
    } else if (of.size() > 1 && aggregate.arity() != Aggregate.Arity.LIST) {
      diagnostics.error(
          settings.at(AggregateKeys.OF),
          aggregate.name() + " takes one expression",
          "write of: EXPRESSION");
    }
    if (settings.has(ModelKeys.EXPR)) {
      diagnostics.error(
          settings.at(ModelKeys.EXPR),
          "\"" + name + "\" has both agg and expr",
          "move the expr to a column of its own");
    }
    if (settings.has(AggregateKeys.NULLS) && !List.of("first", "last").contains(aggregate.name())) {
      diagnostics.error(
          settings.at(AggregateKeys.NULLS),
          "nulls is for first and last",
          "remove it: other aggregates ignore NULL");
    }
    if (settings.has(AggregateKeys.STORE) && !aggregate.name().equals("count_distinct")) {
      diagnostics.error(
          settings.at(AggregateKeys.STORE),
          "store is for count_distinct",
          "remove it: other aggregates keep what they need");
    }
    if (name.equalsIgnoreCase(TimeSql.DS)
        || definition.model().grain().stream().anyMatch(name::equalsIgnoreCase)) {
      diagnostics.error(
          at,
          "\"" + name + "\" identifies a row, so it cannot be an aggregate",
          "give the aggregate another name");
    }
  }
}
