package dev.grainline.check;

import dev.grainline.time.Interval;

/**
 * A test that failed in one partition.
 *
 * @param partition {@link Interval#ALL} when there are no partitions
 * @param count how many rows, values or entities it is about
 * @param message a line that says what is wrong; any further lines show data
 */
public record Finding(Check check, Interval partition, long count, String message) {
  /** The test's name and what is wrong, with no row data: fit for alerts and the ledger. */
  public String summary() {
    return check.name() + ": " + message.lines().findFirst().orElse("");
  }

  /** Whether it holds its partition back. */
  public boolean blocks() {
    return Tolerant.blocks(check, count);
  }
}
