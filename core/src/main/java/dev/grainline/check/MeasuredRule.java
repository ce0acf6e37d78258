package dev.grainline.check;

import dev.grainline.engine.Row;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import java.util.List;
import java.util.Optional;

/** A rule that judges aggregates of a partition's rows. All such rules share one scan. */
non-sealed interface MeasuredRule extends Rule {
  /** An aggregate function of a row expression, whose NULLs it ignores. */
  record Measure(String function, String of) {
    static Measure rows() {
      return new Measure("count", "1");
    }

    static Measure rows(String condition) {
      return new Measure("count", "CASE WHEN " + condition + " THEN 1 END");
    }
  }

  TestScope focus();

  /** What to compute over the rows in focus. */
  List<Measure> measures(TestExecution trial);

  /** Judges a partition by its measures, which are all NULL if it has no rows. */
  Optional<Failure> judge(TestExecution trial, Interval partition, Row measures);

  @Override
  default List<String> columns() {
    return focus().columns();
  }

  @Override
  default List<Template> templates() {
    return focus().templates();
  }
}
