package dev.grainline.run.internal.session;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.input.StoredTypes;
import dev.grainline.model.Ref;
import java.util.HashMap;
import java.util.Map;

/** Knows which models have sums that have passed the greatest {@code bigint}. */
public final class WideSums {

  /** Ends a model's build, so that it is begun again with wide sums. */
  public static final class Widened extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final Map<Ref, Boolean> known = new HashMap<>();

  public static boolean isOverflow(GrainlineException error, Dialect dialect) {
    return error instanceof EngineException && dialect.isSumOverflow(error.getMessage());
  }

  /**
   * Whether the model's sums are wide: one has just overflowed, or its table was made so.
   *
   * @param shape the columns that it was last published with
   */
  public boolean has(ModelNode model, Context context, String shape) {
    Boolean isWide = known.get(model.ref());
    if (isWide == null) {
      isWide =
          shape.contains(StoredTypes.WIDE_SUM.toString())
              && shape.equals(rows(model, context, true).columns().toString());
      known.put(model.ref(), isWide);
    }
    return isWide;
  }

  /** Makes the model's sums wide if that may mend a failure, and then throws {@link Widened}. */
  public void widenFor(GrainlineException error, ModelNode model, Context context) {
    if (isOverflow(error, context.dialect())
        && !known.getOrDefault(model.ref(), false)
        && !rows(model, context, true).equals(rows(model, context, false))) {
      known.put(model.ref(), true);
      throw new Widened();
    }
  }

  private static Rows rows(ModelNode model, Context context, boolean isWide) {
    return StoredTypes.rows(model, context.withWideSums(isWide), model.firstPartition());
  }
}
