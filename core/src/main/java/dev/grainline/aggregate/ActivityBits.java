package dev.grainline.aggregate;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Activity as a number: bit n is set if the entity had a row n partitions ago. */
record ActivityBits() implements Aggregate {
  @Override
  public String name() {
    return "bits";
  }

  @Override
  public String description() {
    return "a bigint in which bit n is set if there was a row n partitions ago";
  }

  @Override
  public boolean suitsShortRanges(OptionalInt window) {
    return true;
  }

  @Override
  public Arity arity() {
    return Arity.OPTIONAL;
  }

  @Override
  public Optional<String> objectTo(OptionalInt window) {
    return window.isPresent() && window.getAsInt() <= Activity.WORD
        ? Optional.empty()
        : Optional.of(
            "bits needs a window of at most "
                + Activity.WORD
                + " partitions; use dates for a longer one");
  }

  @Override
  public List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    String bits = scan.activity(operand.counts()).bits(window.getAsInt());
    return List.of(new Output(new Column(operand.name(), SqlType.Simple.BIGINT), bits));
  }
}
