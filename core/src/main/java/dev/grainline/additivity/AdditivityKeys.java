package dev.grainline.additivity;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import java.util.List;
import java.util.Optional;

/** The key {@code additivity}. */
public final class AdditivityKeys {
  private static final Key<OverTime> OVER_TIME =
      Key.of(
              "over_time",
              Shapes.choice(OverTime.class),
              "It adds across dimensions only. A longer period has the value of its last or first partition, or their average.")
          .required();

  /** Nothing for {@code never}. */
  private static final Shape<Optional<OverTime>> MEASURE =
      Shapes.either(
          Shapes.choice(List.of("never"), word -> word).map(word -> Optional.<OverTime>empty()),
          Section.of("a semi-additive measure", OVER_TIME)
              .map(measure -> Optional.of(measure.get(OVER_TIME))));

  static final Key<String> ENTITY =
      Key.of("entity", Shapes.TEXT, "The column whose distinct counts the dimensions are about.");
  static final Key<List<Named<Stay>>> DIMENSIONS =
      Key.of(
              "dimensions",
              Shapes.mapOf(Shapes.choice(Stay.class)),
              "How long one entity holds exactly one value of each column. Each claim is a blocking test.")
          .orElse(List.of());
  static final Key<List<Named<Optional<OverTime>>>> MEASURES =
      Key.of(
              "measures",
              Shapes.mapOf(MEASURE),
              "The numbers that were aggregated already, and do not add, or not across time.")
          .orElse(List.of());

  public static final Key<Settings> ADDITIVITY =
      Key.of(
              "additivity",
              Section.of("additivity", ENTITY, DIMENSIONS, MEASURES),
              "What may be added up: across which dimensions distinct counts add, and which numbers do not.")
          .outsideDefinition();

  private AdditivityKeys() {}
}
