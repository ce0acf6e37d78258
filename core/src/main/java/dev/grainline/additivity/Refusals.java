package dev.grainline.additivity;

import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Fold;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.TimeSql;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says why a sum would be wrong, and what to write in its place. */
final class Refusals {
  private Refusals() {}

  static String label(Template sql) {
    return sql.render(Template.Hole::toString).replace("\"", "").replaceAll("\\s+", " ");
  }

  static Diagnostic ofAdding(
      Regrouping.Wanted wanted,
      String label,
      Quantity of,
      List<NonAdditiveReason> stopping,
      Groups target) {
    NonAdditiveReason first =
        stopping.stream()
            .filter(barrier -> barrier.reason() instanceof NonAdditiveReason.Intensive)
            .findFirst()
            .orElse(stopping.get(0));
    List<NonAdditiveReason> told =
        first.reason() instanceof NonAdditiveReason.Intensive ? List.of(first) : stopping;
    String subject = target.asker() == Groups.Asker.QUERY ? "the query" : target.name();
    String message =
        told.stream()
            .map(
                barrier ->
                    fault(
                        barrier, target.time() == Groups.Time.MERGED ? target.span() : Stay.NEVER))
            .distinct()
            .collect(joining("; nor", subject + " cannot add up " + label, ""));
    List<String> fixes = new ArrayList<>();
    merging(label, of, target).ifPresent(fixes::add);
    told.forEach(barrier -> fixes.addAll(fixes(label, barrier, target)));
    return Diagnostic.error(
        wanted.at(), message, fixes.stream().distinct().collect(joining("\nor ")));
  }

  /** Completes "cannot add up X". {@code into} is the period that partitions are merged into. */
  static String fault(NonAdditiveReason barrier, Stay into) {
    String period =
        switch (into) {
          case NEVER -> " across time";
          case ALWAYS -> " over all time";
          default -> " across time, into " + into + "s";
        };
    NonAdditiveReason.Reason reason = barrier.reason();
    if (reason instanceof NonAdditiveReason.Intensive intensive) {
      return ": it is " + intensive.what() + ", and the sum of such numbers means nothing";
    } else if (reason instanceof NonAdditiveReason.Overlap overlap) {
      return " across %s: it is a distinct count, and one %s with several values of %1$s%s would count once for each%s"
          .formatted(
              overlap.dimension(),
              overlap.entity(),
              overlap.span() == Stay.ALWAYS ? "" : " in one " + overlap.span(),
              overlap.claimed() == Stay.NEVER
                  ? ""
                  : " (it is known to hold one only for each " + overlap.claimed() + ")");
    } else if (reason instanceof NonAdditiveReason.Recurrence recurrence) {
      return "%s: it is a distinct count for each %s, and one %s seen in several %2$ss would count once for each"
          .formatted(period, recurrence.span(), recurrence.entity());
    } else if (reason instanceof NonAdditiveReason.Level level) {
      return period + ": " + level.why() + ", so each partition would count the same thing again";
    }
    return " across these rows: "
        + ((NonAdditiveReason.Copy) reason).why()
        + ", so it would count many times";
  }

  static Optional<Diagnostic> ofAveraging(
      Regrouping.Wanted wanted, String label, Quantity of, Groups target) {
    return merging(label, of, target)
        .filter(unused -> of.has(NonAdditiveReason.Intensive.class))
        .map(
            fix ->
                Diagnostic.warning(
                    wanted.at(),
                    "the average of " + label + " weighs small groups as much as large ones",
                    fix));
  }

  static Diagnostic ofNoMeasure(Regrouping.Wanted wanted, Profile input) {
    String label = label(wanted.of().orElseThrow());
    return Diagnostic.error(
        wanted.at(),
        "combine merges a measure of a rollup, and " + label + " is not one",
        input.measures().isEmpty() || wanted.column().filter(input.columns::containsKey).isPresent()
            ? "say how to aggregate it, such as {agg: sum, of: " + label + "}"
            : Suggestions.fix(label, input.measures()));
  }

  static Diagnostic ofLostState(Regrouping.Wanted wanted, String column, Quantity.Folded folded) {
    return Diagnostic.error(
        wanted.at(),
        "%s cannot be combined: it comes from %s, and the input does not hold the state that merging it takes"
            .formatted(column, folded.aggregate().name()),
        "read it unchanged from a rollup, with %s%s beside it in any select or join\nor use {agg: %s} on the rows that it was computed from"
            .formatted(column, Fold.STATE, folded.aggregate().name()));
  }

  static Diagnostic ofDroppedOperand(
      Regrouping.Wanted wanted, String column, String operand, Groups target) {
    return Diagnostic.error(
        wanted.at(),
        column + " cannot be recomputed: its expr reads " + operand + ", which is merged away here",
        keep(Set.of(operand), target) + "\nor move that part of the expr into an aggregate's of");
  }

  /** The fix that merges the measure rightly, if there is one. */
  private static Optional<String> merging(String label, Quantity of, Groups target) {
    String combine =
        target.asker() == Groups.Asker.ROLLUP
            ? "{agg: combine, of: " + label + "}"
            : "{agg: combine, of: " + label + "} in a rollup";
    if (of.nature() instanceof Quantity.Distinct count) {
      if (count.stored().isPresent()) {
        return Optional.of("write " + combine + ", which merges what it stores");
      }
      return Optional.of(
          "in %s, write {agg: count_distinct, of: %s, store: set} (exact) or store: sketch (approximate)%s"
              .formatted(
                  count.model(),
                  count.entity(),
                  target.asker() == Groups.Asker.QUERY
                      ? ""
                      : ", pass its __state column on, and merge it with " + combine));
    }
    boolean isAverage =
        of.nature() instanceof Quantity.Folded folded
            && folded.canMerge()
            && folded.aggregate().name().equals("avg");
    if (target.asker() == Groups.Asker.QUERY
        || !(isAverage || of.nature() instanceof Quantity.Formula)) {
      return Optional.empty();
    }
    return Optional.of(
        "write " + combine + ", which " + (isAverage ? "re-weights" : "recomputes") + " it");
  }

  private static List<String> fixes(String label, NonAdditiveReason barrier, Groups target) {
    List<String> fixes = new ArrayList<>();
    NonAdditiveReason.Reason reason = barrier.reason();
    if (reason instanceof NonAdditiveReason.Intensive) {
      fixes.add(
          "add up the numbers that it is computed from, and compute it from their sums with expr");
    } else if (reason instanceof NonAdditiveReason.Overlap overlap) {
      fixes.add(
          "if it is true, declare where it is counted, or upstream: additivity: {entity: %s, dimensions: {%s: %s}}"
              .formatted(overlap.entity(), overlap.dimension(), overlap.span()));
    } else if (reason instanceof NonAdditiveReason.Level level) {
      if (target.asker() != Groups.Asker.ROLLUP || !barrier.unless().contains(ColumnSets.DS)) {
        fixes.add(
            "read the model that has it for each partition, with a rollup that says at: last");
      } else {
        fixes.add("add at: last, to read only the last partition of each period");
        level
            .pick()
            .filter(pick -> pick != Pick.CLOSING)
            .ifPresent(
                pick ->
                    fixes.add(
                        "write {agg: combine, of: " + label + "}, which follows its over_time"));
      }
    } else if (reason instanceof NonAdditiveReason.Copy) {
      fixes.add("add it up in a rollup of the model that it comes from, where it stands once");
      fixes.add(
          "take it once for each of its own rows, with {agg: max, of: "
              + label
              + "} at that grain");
    }
    barrier.unless().stream()
        .map(columns -> ColumnSets.minus(columns, target.kept()))
        .min(Comparator.comparing(Set::size))
        .ifPresent(columns -> fixes.add(keep(columns, target)));
    return fixes;
  }

  private static String keep(Set<String> columns, Groups target) {
    boolean isQuery = target.asker() == Groups.Asker.QUERY;
    List<String> steps = new ArrayList<>();
    Set<String> dimensions = ColumnSets.minus(columns, ColumnSets.DS);
    if (!dimensions.isEmpty()) {
      steps.add(
          isQuery
              ? "add --by " + String.join(" --by ", dimensions)
              : "keep " + String.join(", ", dimensions) + " in the grain");
    }
    if (columns.contains(TimeSql.DS)) {
      steps.add(
          isQuery ? "ask for each partition, with --by ds" : "keep to one partition of the input");
    }
    return String.join(", and ", steps);
  }
}
