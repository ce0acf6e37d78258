package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Schemas;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Yaml;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import dev.grainline.template.Template;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code range: {min: 0, max: 100}}, both ends included. */
record Range(TestScope focus, Optional<Bound> min, Optional<Bound> max) implements RowRule {
  private static final Shape<Yaml.Scalar> END =
      Shapes.scalar(
          "a number, a date, a time, text, or a template such as \"{{var.least}}\"",
          () -> Schemas.ofType("string", "number"),
          Optional::of);
  private static final Key<Yaml.Scalar> MIN = Key.of("min", END, "The least value allowed.");
  private static final Key<Yaml.Scalar> MAX = Key.of("max", END, "The greatest value allowed.");

  static final TestKind<Settings> KIND =
      TestKind.of(
          "range",
          Section.of("a range test", MIN, MAX),
          "Every value that is not NULL is between min and max.",
          Range::read);

  /** One end: a constant, or SQL if it was written with a tag. */
  record Bound(Value value, Optional<Template> sql) {
    static Bound read(Yaml.Scalar scalar, TestKind.Draft draft) {
      return new Bound(
          Shapes.VALUE.read(scalar, draft.diagnostics()).orElseThrow(),
          Optional.of(new SqlSource(scalar.text()))
              .filter(sql -> scalar.value().contains("{{"))
              .map(draft::compile));
    }

    String render(TestExecution trial, SqlType type) {
      return sql.map(trial::expression).orElseGet(() -> trial.literal(value, type));
    }

    @Override
    public String toString() {
      return sql.map(template -> template.render(Template.Hole::toString)).orElse(value.raw());
    }
  }

  private static Optional<Rule> read(Settings options, TestKind.Draft draft) {
    Optional<Bound> min = options.find(MIN).map(end -> Bound.read(end, draft));
    Optional<Bound> max = options.find(MAX).map(end -> Bound.read(end, draft));
    if (min.isEmpty() && max.isEmpty()) {
      return draft.refuse("this test has no limit", "give it min, max or both");
    }
    if (min.isPresent()
        && max.isPresent()
        && min.get().value() instanceof Value.Numeric
        && max.get().value() instanceof Value.Numeric
        && new BigDecimal(min.get().toString()).compareTo(new BigDecimal(max.get().toString()))
            > 0) {
      return draft.refuse("min is above max", "swap them");
    }
    return Optional.of(new Range(draft.focus(), min, max));
  }

  @Override
  public String definition() {
    return focus.define("range", min, max);
  }

  @Override
  public List<Template> templates() {
    return focus.templates(
        Stream.of(min, max).flatMap(end -> end.flatMap(Bound::sql).stream()).toList());
  }

  @Override
  public String violation(TestExecution trial) {
    Column column = trial.column(focus.column());
    boolean hasNumber =
        Stream.of(min, max)
            .flatMap(Optional::stream)
            .anyMatch(end -> end.value() instanceof Value.Numeric);
    if (hasNumber && !column.type().isNumeric()) {
      throw trial.refuse(
          "compares a number with " + column.name() + ", whose type is " + column.type(),
          "give the column a numeric type, or write the limit in quotes");
    }
    List<String> holds = new ArrayList<>();
    min.ifPresent(end -> holds.add(column.sql() + " >= " + end.render(trial, column.type())));
    max.ifPresent(end -> holds.add(column.sql() + " <= " + end.render(trial, column.type())));
    if (max.isEmpty() && column.type() == SqlType.Simple.DOUBLE) {
      // Some engines put NaN above every number, and others outside the order: it fails on all.
      holds.add(column.sql() + " <= " + trial.dialect().cast("'Infinity'", column.type()));
    }
    return "NOT (" + Sql.and(holds) + ")";
  }

  @Override
  public String offence() {
    return Stream.of(min.map(end -> "below " + end), max.map(end -> "above " + end))
        .flatMap(Optional::stream)
        .collect(joining(" or ", "where " + focus.column() + " is ", ""));
  }
}
