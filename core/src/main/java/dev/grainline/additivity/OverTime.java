package dev.grainline.additivity;

/** What stands for a longer period, of a number that does not add across time. */
public enum OverTime {
  LAST,
  FIRST,
  AVG
}
