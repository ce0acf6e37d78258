package dev.grainline.run;

import dev.grainline.check.Quarantine;
import dev.grainline.check.Subject;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.run.internal.test.RowsUnderTest;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import java.util.List;

/** Queries of the rows that pass a model's quarantining tests, and of those that fail them. */
public record Sifted(String kept, String rejected) {
  /** Sifts a relation that holds the model's rows for a range. */
  public static Sifted of(
      ModelNode model, Context context, List<Column> columns, String relation, Interval range) {
    Subject all = RowsUnderTest.alone(model, context, columns, relation, range);
    Quarantine quarantine = Quarantine.of(model.checks()).orElseThrow();
    return new Sifted(
        quarantine.kept(all, context.dialect()), quarantine.rejected(all, context.dialect()));
  }
}
