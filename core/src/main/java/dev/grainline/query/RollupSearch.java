package dev.grainline.query;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.ModelNode;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the rollup for a question that names none: the smallest that answers it rightly. */
final class RollupSearch {
  private final RollupQuery.Question question;
  private final List<RollupQuery> answering = new ArrayList<>();

  /**
   * Finds the rollups that can answer, with no warehouse.
   *
   * @throws GrainlineException if none can, or if they do not mean the same by a name
   */
  RollupSearch(Project project, RollupQuery.Question question) {
    this.question = question;
    List<ModelNode> rollups =
        project.models().stream().filter(model -> model.kindName().equals("rollup")).toList();
    for (String measure : question.measures()) {
      List<ModelNode> having = rollups.stream().filter(model -> has(model, measure)).toList();
      if (having.isEmpty()) {
        List<String> all =
            rollups.stream()
                .flatMap(model -> model.profile().measures().stream())
                .distinct()
                .toList();
        throw GrainlineException.invalid(
            "no rollup has a measure \""
                + measure
                + "\": "
                + (all.isEmpty()
                    ? "the project has none; use grainline sql"
                    : Suggestions.fix(measure, all)));
      }
      requireOneMeaning(measure, having, MeasureDefinitions::ofMeasure);
    }
    List<String> refusals = new ArrayList<>();
    for (ModelNode model : rollups) {
      if (question.measures().stream().anyMatch(measure -> has(model, measure))) {
        try {
          question
              .where()
              .ifPresent(sql -> requireDimensions(project.query("--where", sql), model));
          answering.add(new RollupQuery(project, question.of(model.name())));
        } catch (GrainlineException refusal) {
          refusals.add(model.name() + ": " + refusal.getMessage());
        }
      }
    }
    if (answering.isEmpty()) {
      throw GrainlineException.invalid(
          "no rollup can answer this rightly\n\n" + String.join("\n\n", refusals));
    }
    List<ModelNode> models = answering.stream().map(RollupQuery::model).toList();
    question.by().forEach(name -> requireOneMeaning(name, models, MeasureDefinitions::column));
  }

  /**
   * Of those that lack no partition of the range which another has, the one with the fewest rows.
   */
  RollupQuery choose(Warehouse warehouse) {
    Function<RollupQuery, NodeState> state = query -> warehouse.states().get(query.model().ref());
    List<RollupQuery> published =
        answering.stream().filter(query -> !state.apply(query).built().isEmpty()).toList();
    if (published.isEmpty()) {
      throw GrainlineException.invalid(
          "no rollup that can answer this is published: run " + names(answering));
    }
    IntervalSet wanted =
        published.stream()
            .filter(query -> query.model().calendar().isPresent())
            .map(query -> state.apply(query).clean())
            .reduce(IntervalSet.EMPTY, IntervalSet::union)
            .intersect(question.range())
            .intersect(Interval.from(warehouse.project().start()));
    List<RollupQuery> whole =
        published.stream().filter(query -> state.apply(query).clean().covers(wanted)).toList();
    if (whole.isEmpty()) {
      throw GrainlineException.invalid(
          "each rollup that can answer this lacks a part of the range: run them, or name "
              + names(published));
    }
    Map<String, Long> sizes = new HashMap<>();
    try (Bench bench = warehouse.bench("query")) {
      for (RollupQuery query : whole.size() > 1 ? whole : List.<RollupQuery>of()) {
        String count =
            "SELECT count(*) FROM "
                + bench.context().cut(query.model(), question.range())
                + " AS held";
        sizes.put(query.rollup(), bench.session().query(count).get(0).number(0));
      }
    }
    return Collections.min(
        whole,
        Comparator.comparing(RollupQuery::isInDoubt)
            .thenComparing(RollupQuery::isEstimated)
            .thenComparing(query -> sizes.getOrDefault(query.rollup(), 0L))
            .thenComparing(RollupQuery::rollup));
  }

  private static String names(List<RollupQuery> queries) {
    return queries.stream().map(RollupQuery::rollup).collect(joining(" or "));
  }

  /** A filter means the same in every rollup only if it is on the grain. */
  private static void requireDimensions(Template where, ModelNode model) {
    List<String> dimensions =
        Stream.concat(
                model.declared().grain().stream(),
                model.timing().size().map(unused -> TimeSql.DS).stream())
            .distinct()
            .toList();
    Bound bound =
        Binder.expression(
            where.render(Template.Hole::toString),
            where.grammar(),
            (name, isTag) -> Relation.open(name),
            List.of(new Binder.Input(model.name(), Relation.closed(model.name(), dimensions))));
    if (!bound.problems().isEmpty()) {
      throw GrainlineException.invalid("--where reads a column that is not among " + dimensions);
    }
  }

  private static boolean has(ModelNode model, String measure) {
    return model.profile().measures().contains(measure.toLowerCase(Locale.ROOT));
  }

  private static void requireOneMeaning(
      String name, List<ModelNode> models, BiFunction<ModelNode, String, String> meaning) {
    Map<String, List<String>> meanings = new LinkedHashMap<>();
    for (ModelNode model : models) {
      meanings
          .computeIfAbsent(
              meaning.apply(model, name.toLowerCase(Locale.ROOT)), unused -> new ArrayList<>())
          .add(model.name());
    }
    if (meanings.size() > 1) {
      throw GrainlineException.invalid(
          meanings.entrySet().stream()
              .map(each -> "  " + String.join(", ", each.getValue()) + ": " + each.getKey())
              .collect(
                  joining(
                      "\n",
                      name + " is defined in different ways:\n",
                      "\nname the rollup to read, or give them different names")));
    }
  }
}
