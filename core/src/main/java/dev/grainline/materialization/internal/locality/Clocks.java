package dev.grainline.materialization.internal.locality;

import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.time.PartitionSize;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The columns of some rows that tell which partition each came from: times that are never NULL, and
 * lie within it. Rows with the same value in one of them are of the same partition.
 */
record Clocks(PartitionSize size, Set<Slot> slots) {
  private static final Map<String, PartitionSize> UNITS =
      Map.of(
          "'second'", PartitionSize.HOUR,
          "'minute'", PartitionSize.HOUR,
          "'hour'", PartitionSize.HOUR,
          "'day'", PartitionSize.DAY,
          "'week'", PartitionSize.WEEK,
          "'month'", PartitionSize.MONTH,
          "'quarter'", PartitionSize.YEAR,
          "'year'", PartitionSize.YEAR);

  /** A time, rounded down to a unit that partitions of this size do not split. */
  record Truncation(Scalar time, PartitionSize size) {}

  static Optional<Truncation> truncation(Scalar value) {
    if (value instanceof Scalar.Cast cast && cast.type().equalsIgnoreCase("date")) {
      return Optional.of(new Truncation(cast.value(), PartitionSize.DAY));
    }
    if (!(value instanceof Scalar.Call call)) {
      return Optional.empty();
    }
    List<Scalar> arguments = call.arguments();
    if (call.name().equals("date") && arguments.size() == 1) {
      return Optional.of(new Truncation(arguments.get(0), PartitionSize.DAY));
    }
    return call.name().equals("date_trunc")
            && arguments.size() == 2
            && arguments.get(0) instanceof Scalar.Literal unit
        ? Optional.ofNullable(UNITS.get(unit.text().toLowerCase(Locale.ROOT)))
            .map(size -> new Truncation(arguments.get(1), size))
        : Optional.empty();
  }

  /** Whether an expression over the rows is such a time. */
  boolean has(Scalar value) {
    if (value instanceof Scalar.Ref ref) {
      return slots.contains(ref.slot());
    }
    if (value instanceof Scalar.Aggregate call) {
      return (call.name().equals("min") || call.name().equals("max"))
          && call.filter() == null
          && call.arguments().size() == 1
          && has(call.arguments().get(0));
    }
    return truncation(value).filter(cut -> cut.size().tiles(size) && has(cut.time())).isPresent();
  }

  boolean hasAny(List<Scalar> values) {
    return values.stream().anyMatch(this::has);
  }

  /** Those of some columns that are kept from the rows, or computed from them. */
  Clocks of(Collection<Slot> columns, Collection<Slot> inputs) {
    Set<Slot> kept = new HashSet<>(inputs);
    Set<Slot> found = new HashSet<>();
    for (Slot column : columns) {
      if (kept.contains(column) ? slots.contains(column) : has(column.value())) {
        found.add(column);
      }
    }
    return new Clocks(size, found);
  }

  Clocks and(Clocks other) {
    Set<Slot> both = new HashSet<>(slots);
    both.addAll(other.slots);
    return new Clocks(size, both);
  }
}
