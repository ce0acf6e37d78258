package dev.grainline.check;

import dev.grainline.time.Interval;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A rule broken in one partition.
 *
 * @param message its first line holds no data
 * @param samples makes the query for the rows at fault, which is run for a few failures only
 */
record Failure(Interval partition, long count, String message, Optional<Supplier<String>> samples) {
  static Failure of(Interval partition, long count, String message) {
    return new Failure(partition, count, message, Optional.empty());
  }

  Failure shownBy(Supplier<String> select) {
    return new Failure(partition, count, message, Optional.of(select));
  }

  static String rows(long count) {
    return counted(count, "row");
  }

  static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
