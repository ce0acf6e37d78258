package dev.grainline.aggregate;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;

/**
 * The earliest or the latest value: the least or greatest pair of time and value, which also
 * settles ties. Among rows of one time, a value wins over a NULL that is kept.
 */
record FirstOrLast(String name, String description, Monoid byPair, Monoid inOrder)
    implements Foldable {
  static final FirstOrLast FIRST =
      new FirstOrLast("first", "the earliest value", Monoid.MIN, Monoid.EARLIEST);
  static final FirstOrLast LAST =
      new FirstOrLast("last", "the latest value", Monoid.MAX, Monoid.LATEST);

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public Fold fold(Operand operand) {
    Dialect dialect = operand.dialect();
    boolean keepsNulls = operand.settings().get(AggregateKeys.NULLS) == AggregateKeys.Nulls.KEEP;
    Column time = operand.time().orElseThrow();
    List<Column> fields = new ArrayList<>(List.of(new Column("at", time.type())));
    List<String> values = new ArrayList<>(List.of(time.sql()));
    if (keepsNulls) {
      fields.add(new Column("rank", SqlType.Simple.BOOLEAN));
      values.add(
          byPair == Monoid.MIN
              ? dialect.isNull(operand.value(), operand.type())
              : dialect.isPresent(operand.value(), operand.type()));
    }
    fields.add(new Column("value", operand.stored()));
    values.add(operand.value());
    SqlType pair = new SqlType.RowOf(fields);
    String row = dialect.row(fields, values);
    String counts = keepsNulls ? operand.condition() : operand.counts();
    String lift =
        byPair == Monoid.MIN ? dialect.min(row, pair, counts) : dialect.max(row, pair, counts);
    if (operand.isScanned() && !keepsNulls) {
      // Partitions are merged in order, so the time need not be remembered.
      return Fold.of(
          new Fold.Part(name, dialect.field("(" + lift + ")", "value"), inOrder, operand.stored()),
          "NULL");
    }
    return new Fold(
        List.of(new Fold.Part(name, lift, operand.isScanned() ? inOrder : byPair, pair)),
        operand.stored(),
        merged -> dialect.field("(" + merged.get(0) + ")", "value"),
        false);
  }
}
