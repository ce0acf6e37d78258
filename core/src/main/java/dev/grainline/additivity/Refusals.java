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

  /** An error if one of the hazards is a mistake, and else a warning. */
  static Diagnostic ofAdding(
      Regrouping.Wanted wanted, String label, Quantity of, List<Hazard> stopping, Groups target) {
    List<Hazard> told = told(stopping);
    boolean isMistake = told.get(0).isMistake();
    String subject = target.asker() == Groups.Asker.QUERY ? "the query" : target.name();
    Stay into = target.time() == Groups.Time.MERGED ? target.span() : Stay.NEVER;
    String verb = isMistake ? " cannot add up " : " is not proved right to add up ";
    String message =
        told.stream()
            .map(hazard -> fault(hazard, into))
            .distinct()
            .collect(joining("; nor", subject + verb + label, ""));
    List<String> fixes = new ArrayList<>();
    merging(label, of, target).ifPresent(fixes::add);
    told.forEach(hazard -> fixes.addAll(fixes(label, wanted.name(), hazard, target)));
    if (told.stream().noneMatch(hazard -> hazard.verdict() == Hazard.Verdict.WRONG)) {
      fixes.add(vouching(wanted.name(), target.name()));
    }
    return new Diagnostic(
        isMistake, wanted.at(), message, fixes.stream().distinct().collect(joining("\nor ")));
  }

  /**
   * The hazards to tell of: the mistakes if there are any, and of those, one that no grain mends.
   */
  static List<Hazard> told(List<Hazard> stopping) {
    boolean isMistake = stopping.stream().anyMatch(Hazard::isMistake);
    List<Hazard> worst = stopping.stream().filter(each -> each.isMistake() == isMistake).toList();
    return worst.stream()
        .filter(hazard -> hazard.reason() instanceof Hazard.Intensive)
        .findFirst()
        .map(List::of)
        .orElse(worst);
  }

  static String vouching(String column, String model) {
    return "if it is right, say why in %s: additivity: {measures: {%s: {adds: \"the reason\"}}}"
        .formatted(model, column);
  }

  static String flowing(String column, String model) {
    return "if it counts events, and so adds across time, declare in %s: additivity: {measures: {%s: {over_time: sum}}}"
        .formatted(model, column);
  }

  /** The route by which a thing comes to stand in several rows. */
  static String why(Hazard.Reason reason) {
    if (reason instanceof Hazard.Intensive intensive) {
      return "it is " + intensive.what();
    } else if (reason instanceof Hazard.Overlap overlap) {
      return "it is a distinct count of " + overlap.entity() + " by " + overlap.dimension();
    } else if (reason instanceof Hazard.Recurrence recurrence) {
      return "it is a distinct count of " + recurrence.entity() + " for each " + recurrence.span();
    } else if (reason instanceof Hazard.Level level) {
      return level.why();
    } else if (reason instanceof Hazard.Version version) {
      return version.model() + " states it again in each version of its entity";
    }
    return reason instanceof Hazard.Copy copy ? copy.why() : ((Hazard.Untraced) reason).why();
  }

  /** What mends a hazard wherever it is met. */
  static Optional<String> remedy(Hazard.Reason reason) {
    if (reason instanceof Hazard.Copy copy) {
      return Optional.of(copy.fix());
    } else if (reason instanceof Hazard.Version) {
      return Optional.of(
          "read one version of each entity: where is_current in an scd2, or a snapshot with at: last");
    }
    return reason instanceof Hazard.Untraced untraced && !untraced.fix().isEmpty()
        ? Optional.of(untraced.fix())
        : Optional.empty();
  }

  static Diagnostic ofDatedDimension(
      Regrouping.Wanted wanted, String column, String dimension, Groups target) {
    boolean isQuery = target.asker() == Groups.Asker.QUERY;
    return new Diagnostic(
        isQuery,
        wanted.at(),
        "%s is read at one partition of each period, but %s is computed from ds, so that partition lacks most of its values"
            .formatted(column, dimension),
        flowing(column, isQuery ? target.name() : "the model that has it")
            + "\nor "
            + keep(ColumnSets.DS, target));
  }

  /** Completes "cannot add up X". {@code into} is the period that partitions are merged into. */
  static String fault(Hazard hazard, Stay into) {
    String period =
        switch (into) {
          case NEVER -> " across time";
          case ALWAYS -> " over all time";
          default -> " across time, into " + into + "s";
        };
    Hazard.Reason reason = hazard.reason();
    if (reason instanceof Hazard.Intensive intensive) {
      return ": it is "
          + intensive.what()
          + (hazard.isMistake() ? ", and the sum of such numbers means nothing" : "");
    } else if (reason instanceof Hazard.Overlap overlap) {
      return " across %s: it is a distinct count, and one %s with several values of %1$s%s would count once for each%s"
          .formatted(
              overlap.dimension(),
              overlap.entity(),
              overlap.span() == Stay.ALWAYS ? "" : " in one " + overlap.span(),
              overlap.claimed() == Stay.NEVER
                  ? ""
                  : " (it is known to hold one only for each " + overlap.claimed() + ")");
    } else if (reason instanceof Hazard.Recurrence recurrence) {
      return "%s: it is a distinct count for each %s, and one %s seen in several %2$ss would count once for each"
          .formatted(period, recurrence.span(), recurrence.entity());
    } else if (reason instanceof Hazard.Level level) {
      return period + ": " + level.why() + ", so each partition would count the same thing again";
    }
    return reason instanceof Hazard.Untraced
        ? ": " + why(reason)
        : " across these rows: "
            + why(reason)
            + (hazard.isMistake()
                ? ", so it would count many times"
                : ", so it may count many times");
  }

  static Optional<Diagnostic> ofAveraging(
      Regrouping.Wanted wanted, String label, Quantity of, Groups target) {
    return merging(label, of, target)
        .filter(unused -> of.has(Hazard.Intensive.class))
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

  private static List<String> fixes(String label, String column, Hazard hazard, Groups target) {
    List<String> fixes = new ArrayList<>();
    Hazard.Reason reason = hazard.reason();
    if (reason instanceof Hazard.Intensive) {
      fixes.add(
          "add up the numbers that it is computed from, and compute it from their sums with expr");
    } else if (reason instanceof Hazard.Overlap overlap) {
      fixes.add(
          "if it is true, declare where it is counted, or upstream: additivity: {entity: %s, dimensions: {%s: %s}}"
              .formatted(overlap.entity(), overlap.dimension(), overlap.span()));
    } else if (reason instanceof Hazard.Level level) {
      if (target.asker() != Groups.Asker.ROLLUP || !hazard.unless().contains(ColumnSets.DS)) {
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
      if (label.equals("rows") || !hazard.isMistake()) {
        fixes.add(flowing(column, target.name()));
      }
    } else if (reason instanceof Hazard.Recurrence recurrence && !hazard.unless().isEmpty()) {
      fixes.add(
          "if each %s is in one partition only, declare where it is counted, or upstream: additivity: {entity: %1$s, dimensions: {ds: always}}"
              .formatted(recurrence.entity()));
    }
    remedy(reason).ifPresent(fixes::add);
    if (reason instanceof Hazard.Copy && hazard.isMistake()) {
      fixes.add(
          "take it once for each of its own rows, with {agg: max, of: "
              + label
              + "} at that grain");
    }
    hazard.unless().stream()
        .filter(columns -> columns.stream().allMatch(ColumnSets::isColumn))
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
