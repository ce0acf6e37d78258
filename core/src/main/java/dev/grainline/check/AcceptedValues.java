package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Schemas;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.sql.Column;
import dev.grainline.sql.Value;
import java.util.List;
import java.util.Optional;

/** {@code accepted_values: [placed, shipped]}, or {@code enum}. NULL is always accepted. */
record AcceptedValues(TestScope focus, List<Value> values) implements RowRule {
  private static final int MOST_LISTED = 10;
  private static final Shape<Value> ONE =
      Shapes.scalar(
          "single values (NULL is always accepted)",
          () -> Schemas.ofType("string", "number", "boolean"),
          scalar -> Shapes.VALUE.read(scalar, new Diagnostics()));

  static final Shape<List<Value>> VALUES = Shapes.listOf(ONE);

  private static final Key<List<Value>> LIST =
      Key.of("values", VALUES, "The values that the column may hold.").required();

  static final TestKind<Settings> KIND =
      TestKind.of(
          "accepted_values",
          Shapes.shortFor(LIST, Section.of("an accepted_values test", LIST)),
          "Every value that is not NULL is one of these.",
          (options, draft) -> Optional.of(new AcceptedValues(draft.focus(), options.get(LIST))));

  @Override
  public String definition() {
    return focus.define("accepted_values", values.stream().map(Value::literal).sorted().toList());
  }

  @Override
  public String violation(TestExecution trial) {
    Column column = trial.column(focus.column());
    return values.isEmpty()
        ? column.sql() + " IS NOT NULL"
        : values.stream()
            .map(value -> trial.literal(value, column.type()))
            .collect(joining(", ", column.sql() + " NOT IN (", ")"));
  }

  @Override
  public String offence() {
    String listed = values.stream().limit(MOST_LISTED).map(Value::raw).collect(joining(", "));
    return "where "
        + focus.column()
        + " is none of "
        + listed
        + (values.size() > MOST_LISTED ? ", ..." : "");
  }
}
