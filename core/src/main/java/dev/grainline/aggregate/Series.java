package dev.grainline.aggregate;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A sum or a count for each partition of the window, newest first. */
record Series() implements Aggregate {
  private static final int MOST_SLOTS = 8_800;

  @Override
  public String name() {
    return "series";
  }

  @Override
  public String description() {
    return "a sum, or the row count, for each partition of the window, newest first";
  }

  @Override
  public Arity arity() {
    return Arity.OPTIONAL;
  }

  @Override
  public Optional<String> objectTo(OptionalInt window) {
    return window.isPresent() && window.getAsInt() <= MOST_SLOTS
        ? Optional.empty()
        : Optional.of("series needs a window of at most " + MOST_SLOTS + " partitions");
  }

  @Override
  public List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    Fold.Part part = operand.values().isEmpty() ? Count.part(operand) : Sum.part(operand);
    Column column = new Column(operand.name(), new SqlType.ArrayOf(part.type()));
    return List.of(new Output(column, scan.slots(operand.name(), part, window.getAsInt())));
  }
}
