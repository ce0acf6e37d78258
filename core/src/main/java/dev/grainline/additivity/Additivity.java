package dev.grainline.additivity;

import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The measures of a project's models, and how each adds up. */
public final class Additivity {
  private final Function<Ref, Profile> profiles;

  public Additivity(Function<Ref, Profile> profiles) {
    this.profiles = profiles;
  }

  /** The columns of a model that are aggregates or declared measures, in lower case. */
  public List<String> measures(Ref model) {
    return profiles.apply(model).measures();
  }

  /** A sentence or two of plain text; nothing for a column that is no measure. */
  public Optional<String> describe(Ref model, String column) {
    Quantity quantity = profiles.apply(model).quantity(ColumnSets.of(column));
    if (quantity.traits().voucher().isPresent()) {
      return quantity.traits().voucher().map(reason -> "Is declared to add: " + reason);
    }
    quantity =
        quantity.fields().getOrDefault(Quantity.ELEMENT, Quantity.PLAIN).isMeasure()
            ? quantity.element()
            : quantity;
    if (!quantity.isMeasure()) {
      return Optional.empty();
    }
    List<String> sentences = new ArrayList<>();
    if (!(quantity.nature() instanceof Quantity.Folded) || quantity.has(Hazard.Intensive.class)) {
      sentences.add(adding(quantity));
    }
    merging(quantity).ifPresent(sentences::add);
    return Optional.of(String.join(" ", sentences));
  }

  private static String adding(Quantity quantity) {
    String certain = adding(quantity.only(Hazard::isMistake).hazards());
    return quantity.hazards().stream()
        .filter(hazard -> hazard.verdict() == Hazard.Verdict.UNPROVED)
        .findFirst()
        .map(
            doubt ->
                (quantity.hazards().stream().anyMatch(Hazard::isMistake) ? certain + " " : "")
                    + "Is not proved to add: "
                    + Refusals.why(doubt.reason())
                    + ".")
        .orElse(certain);
  }

  private static String adding(List<Hazard> hazards) {
    Set<String> across = new LinkedHashSet<>();
    for (Hazard hazard : hazards) {
      if (hazard.reason() instanceof Hazard.Intensive intensive) {
        return "Never adds: it is " + intensive.what() + ".";
      } else if (hazard.reason() instanceof Hazard.Overlap overlap) {
        across.add(overlap.dimension());
      } else {
        across.add(hazard.isOfTime() ? "time" : "the rows that repeat it");
      }
    }
    if (across.isEmpty()) {
      return "Adds across all dimensions and time.";
    }
    return across.equals(Set.of("time"))
        ? "Adds across dimensions, but not across time."
        : "Does not add across " + String.join(" or ", across) + ".";
  }

  private static Optional<String> merging(Quantity quantity) {
    if (quantity.nature() instanceof Quantity.Distinct count) {
      return count
          .stored()
          .map(stored -> stored.settings().get(AggregateKeys.STORE))
          .map(
              store ->
                  store == AggregateKeys.Store.SET
                      ? "Rolls up exactly, from its stored set."
                      : "Rolls up from its sketch, with a standard error of 1.6%.");
    } else if (quantity.nature() instanceof Quantity.Formula formula) {
      return Optional.of(
          "Rolls up by being recomputed from "
              + String.join(", ", formula.operands().keySet())
              + ".");
    } else if (quantity.nature() instanceof Quantity.Folded folded) {
      String name = folded.aggregate().name();
      return Optional.of(
          folded.canMerge()
              ? "Rolls up "
                  + (name.equals("avg")
                      ? "by being re-weighted."
                      : "by " + name + ", not by adding.")
              : "Cannot be combined: it keeps no state.");
    }
    return quantity.hazards().stream()
        .flatMap(
            hazard ->
                hazard.reason() instanceof Hazard.Level level
                    ? level.pick().stream()
                    : Stream.empty())
        .findFirst()
        .map(
            pick ->
                switch (pick) {
                  case CLOSING, LAST -> "A longer period has the value of its last partition.";
                  case FIRST -> "A longer period has the value of its first partition.";
                  case AVG -> "A longer period has the average of its partitions.";
                });
  }
}
