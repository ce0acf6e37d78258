package dev.grainline.query;

import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.SqlNames;
import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.config.Named;
import dev.grainline.config.SqlSource;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.internal.PassingRecipe;
import dev.grainline.materialization.internal.aggregating.RollupKind;
import dev.grainline.materialization.internal.input.Join;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * Spells out what a column of a rollup means, back to where its rows come from, so that columns of
 * two rollups can be compared. What {@code combine} merges means what it meant.
 */
final class MeasureDefinitions {
  private MeasureDefinitions() {}

  /** The meaning of a measure, with the rows that it is of. */
  static String ofMeasure(ModelNode rollup, String name) {
    return column(rollup, name) + " of " + rows(rollup);
  }

  static String column(Node node, String name) {
    if (!(node instanceof ModelNode model) || !isFollowed(model)) {
      return name;
    }
    Optional<SqlSource> expr =
        model.declared().column(name).flatMap(own -> own.find(ModelKeys.EXPR));
    if (expr.isPresent()) {
      return "("
          + text(
              model.template(expr.get()),
              each -> each.equals(name) ? read(model, each) : column(model, each))
          + ")";
    }
    if (model.recipe() instanceof RollupKind.Rolling rollup) {
      for (Measure<Aggregate> measure : rollup.measures()) {
        if (measure.name().equalsIgnoreCase(name)) {
          return aggregate(model, measure);
        }
      }
    }
    return read(model, name);
  }

  private static String aggregate(ModelNode model, Measure<Aggregate> measure) {
    String agg = measure.aggregate().name();
    String of =
        measure.of().stream()
            .map(sql -> text(sql, name -> read(model, name)))
            .collect(joining(", "));
    boolean isMerged =
        agg.equals("combine")
            || (agg.equals("sum") && of.matches("(sum|count)\\([^()]*\\)( where .*)?"))
            || (List.of("min", "max").contains(agg)
                && of.matches(agg + "\\([^()]*\\)( where .*)?"));
    return (isMerged ? of : agg + "(" + of + ")")
        + (measure.settings().get(AggregateKeys.NULLS) == AggregateKeys.Nulls.KEEP
            ? " with nulls"
            : "")
        + measure.where().map(sql -> " where " + text(sql, name -> read(model, name))).orElse("");
  }

  /** A column of a model's input, after its joins and its select. */
  private static String read(ModelNode model, String name) {
    return model.declared().find(ModelKeys.SELECT).orElse(List.of()).stream()
        .filter(item -> item.name().equalsIgnoreCase(name))
        .findFirst()
        .map(item -> model.template(item.value()))
        .map(
            sql ->
                (sql.canonical(Template.Hole::toString).contains(" ") ? "(%s)" : "%s")
                    .formatted(text(sql, each -> joined(model, each))))
        .orElseGet(() -> joined(model, name));
  }

  private static String joined(ModelNode model, String name) {
    Input input = model.recipe().inputs().get(0);
    for (Join join : input.shape().orElseThrow().joins()) {
      List<Named<String>> all =
          join.other().declared().columns().stream()
              .map(column -> new Named<>(column.key(), column.name()))
              .toList();
      for (Named<String> added : join.settings().find(ModelKeys.JOINED_COLUMNS).orElse(all)) {
        if (added.name().equalsIgnoreCase(name)
            && join.using().stream()
                .noneMatch(pair -> pair.value().equalsIgnoreCase(added.value()))) {
          return join.other().ref()
              + "."
              + added.value()
              + join.using().stream().map(Named::name).toList();
        }
      }
    }
    return column(input.origin().orElseThrow(), name);
  }

  /** The relation that the rows come from, with each filter and each new time on the way. */
  private static String rows(ModelNode last) {
    Set<String> steps = new TreeSet<>();
    Node node = last;
    boolean isSampled = false;
    while (node instanceof ModelNode model && isFollowed(model)) {
      Input input = model.recipe().inputs().get(0);
      model
          .declared()
          .find(ModelKeys.WHERE)
          .ifPresent(
              sql -> steps.add(" where " + text(model.template(sql), name -> joined(model, name))));
      input
          .time()
          .filter(unused -> input.isRetimed())
          .ifPresent(time -> steps.add(" by " + read(model, time)));
      isSampled |= model.recipe() instanceof RollupKind.Rolling rollup && rollup.isSampled();
      node = input.origin().orElseThrow();
    }
    // The last partition stands for a period of a snapshot or a cumulative in any case.
    boolean isOfLevels = node instanceof ModelNode model && model.recipe().hasStateAsOf();
    return node.ref() + String.join("", steps) + (isSampled && !isOfLevels ? " at last" : "");
  }

  private static boolean isFollowed(ModelNode model) {
    return (model.recipe() instanceof PassingRecipe || model.recipe() instanceof RollupKind.Rolling)
        && model.recipe().inputs().get(0).shape().isPresent();
  }

  private static String text(Template sql, UnaryOperator<String> meaning) {
    return SqlNames.replace(
        sql.canonical(Template.Hole::toString), name -> Optional.of(meaning.apply(name)));
  }
}
