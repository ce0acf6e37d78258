package dev.grainline.aggregate;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.OptionalInt;

/** The partitions in which the entity had a row, newest first. */
record ActiveDates() implements Aggregate {
  @Override
  public String name() {
    return "dates";
  }

  @Override
  public String description() {
    return "the partitions with an input row, newest first";
  }

  @Override
  public boolean suitsShortRanges(OptionalInt window) {
    return window.isPresent();
  }

  @Override
  public Arity arity() {
    return Arity.OPTIONAL;
  }

  @Override
  public List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    Column partition = scan.partition();
    SqlType type = new SqlType.ArrayOf(partition.type());
    if (window.isPresent()) {
      String dates = scan.partitions(scan.activity(operand.counts()), window.getAsInt());
      return List.of(new Output(new Column(operand.name(), type), dates));
    }
    String lift =
        "CASE WHEN bool_or("
            + operand.counts()
            + ") THEN "
            + operand.dialect().array(List.of("max(" + partition.sql() + ")"))
            + " END";
    Fold.Part part = new Fold.Part(name(), lift, Monoid.PREPEND, type);
    return scan.fold(
        operand.name(),
        Fold.of(part, Scan.emptyArray(partition.type(), operand.dialect())),
        window);
  }
}
