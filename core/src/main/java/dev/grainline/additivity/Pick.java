package dev.grainline.additivity;

/** Which of a period's partitions give its value. */
public enum Pick {
  /** The one that the period ends with, whether it has rows or not. */
  CLOSING,
  /** The last that has rows. */
  LAST,
  /** The first that has rows. */
  FIRST,
  /** All that have rows, averaged. */
  AVG
}
