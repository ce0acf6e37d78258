package dev.grainline.additivity;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.internal.Internal;
import java.util.List;
import java.util.Optional;

/** The key {@code additivity}. */
public final class AdditivityKeys {
  private static final Key<String> OVER_TIME =
      Key.of(
          "over_time",
          Shapes.choice(List.of("last", "first", "avg", Rule.SUM), word -> word),
          "With last, first or avg it adds across dimensions only, and a longer period has the value of its last or first partition, or their average. With sum it adds across time too.");

  private static final Key<String> ADDS =
      Key.of(
          "adds",
          Shapes.TEXT,
          "Vouches that it adds up, although that is not proved. The catalog shows this reason.");

  /** What is declared of one measure. */
  record Rule(boolean isNever, Optional<String> overTime, Optional<String> adds) {
    static final String SUM = "sum";

    /** Whether it says that the measure is no level, but a count of events. */
    boolean isFlow() {
      return overTime.equals(Optional.of(SUM));
    }

    /** Whether the user answers for a hazard. */
    boolean waives(Hazard hazard) {
      return adds.isPresent() || (isFlow() && (hazard.isOfTime() || !hazard.stops(ColumnSets.DS)));
    }
  }

  private static final Shape<Rule> MEASURE =
      Shapes.either(
          Shapes.choice(List.of("never"), word -> word)
              .map(word -> new Rule(true, Optional.empty(), Optional.empty())),
          Section.of("a measure", OVER_TIME, ADDS)
              .map(measure -> new Rule(false, measure.find(OVER_TIME), measure.find(ADDS))));

  static final Key<String> ENTITY =
      Key.of("entity", Shapes.TEXT, "The column whose distinct counts the dimensions are about.");
  static final Key<List<Named<Stay>>> DIMENSIONS =
      Key.of(
              "dimensions",
              Shapes.mapOf(Shapes.choice(Stay.class)),
              "How long one entity holds exactly one value of each column. Each claim is a blocking test.")
          .orElse(List.of());
  static final Key<List<Named<Rule>>> MEASURES =
      Key.of(
              "measures",
              Shapes.mapOf(MEASURE),
              "How numbers add up, where that is not inferred: never, not across time, or on your word.")
          .orElse(List.of());

  public static final Key<Settings> ADDITIVITY =
      Key.of(
              "additivity",
              Section.of("additivity", ENTITY, DIMENSIONS, MEASURES),
              "What may be added up: across which dimensions distinct counts add, and which numbers do not.")
          .outsideDefinition();

  /** In {@code grainline.yml}: whether a sum that is not proved right is an error. */
  @Internal
  public static final Key<Boolean> STRICT =
      Key.of(
          "additivity",
          Shapes.choice(List.of(false, true), isStrict -> isStrict ? "strict" : "warn"),
          "With strict, a sum that is not proved right is an error. Without it, it is a warning.");

  private AdditivityKeys() {}
}
