package dev.grainline.aggregate;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** Growth accounting: how this partition's activity compares with the entity's past. */
record Growth() implements Aggregate {
  @Override
  public String name() {
    return "growth";
  }

  @Override
  public String description() {
    return "new, retained, resurrected, churned or stale";
  }

  @Override
  public Arity arity() {
    return Arity.OPTIONAL;
  }

  @Override
  public Optional<String> objectTo(OptionalInt window) {
    return window.isEmpty()
        ? Optional.empty()
        : Optional.of("growth compares a partition with the one before it; remove the window");
  }

  @Override
  public int lookback(OptionalInt window) {
    return 1;
  }

  @Override
  public List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    Activity activity = scan.activity(operand.counts());
    String now = activity.count(0, 1) + " > 0";
    String before = activity.count(1, 2) + " > 0";
    UnaryOperator<String> state =
        isFirst ->
            operand
                .dialect()
                .cast(
                    """
                CASE
                  WHEN %1$s AND %2$s THEN 'retained'
                  WHEN %1$s AND %3$s THEN 'new'
                  WHEN %1$s THEN 'resurrected'
                  WHEN %2$s THEN 'churned'
                  ELSE 'stale'
                END"""
                        .formatted(now, before, isFirst),
                    SqlType.Simple.VARCHAR);
    if (operand.counts().equals("TRUE")) {
      Column column = new Column(operand.name(), SqlType.Simple.VARCHAR);
      return List.of(new Output(column, state.apply("NOT " + scan.wasSeenBefore())));
    }
    // The entity may have been seen without being active, so its active partitions are counted.
    String lift =
        operand
            .dialect()
            .cast("max(CASE WHEN " + operand.counts() + " THEN 1 END)", SqlType.Simple.BIGINT);
    Fold.Part active = new Fold.Part("active", lift, Monoid.SUM, SqlType.Simple.BIGINT);
    Fold fold =
        new Fold(
            List.of(active),
            SqlType.Simple.VARCHAR,
            merged -> state.apply(merged.get(0) + " = 1"),
            false);
    return scan.fold(operand.name(), fold, window);
  }
}
