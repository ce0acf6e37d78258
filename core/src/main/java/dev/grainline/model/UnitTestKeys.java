package dev.grainline.model;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import dev.grainline.sql.Value;
import dev.grainline.time.Interval;
import java.util.List;

/** The keys of {@code unit_tests}. */
public final class UnitTestKeys {
  private static final Shape<List<List<Named<Value>>>> ROWS =
      Shapes.listOf(Shapes.mapOf(Shapes.VALUE));

  public static final Key<Text> NAME =
      Key.of("name", Shapes.LOCATED, "What reports call the test.").required();
  public static final Key<List<Named<List<List<Named<Value>>>>>> GIVEN =
      Key.of(
              "given",
              Shapes.mapOf(ROWS),
              "Rows for sources and models that it is built from, by source.NAME or ref.NAME. Omitted columns are NULL, and omitted sources are empty.")
          .required();
  public static final Key<Interval> DATE =
      Key.of(
          "date",
          Shapes.DATE,
          "The day or hour to build through. Needed unless nothing that is built has partitions.");
  public static final Key<List<List<Named<Value>>>> EXPECT =
      Key.of(
              "expect",
              ROWS,
              "The rows of that date's partition, or of a table that has none, in any order. Only the columns that they name are compared.")
          .required();

  public static final Key<List<Settings>> UNIT_TESTS =
      Key.of(
              "unit_tests",
              Shapes.listOf(Section.of("a unit test", NAME, Keys.DESCRIPTION, GIVEN, DATE, EXPECT)),
              "Builds the model on given rows alone, away from the warehouse, and compares the result.")
          .orElse(List.of())
          .outsideDefinition();

  private UnitTestKeys() {}
}
