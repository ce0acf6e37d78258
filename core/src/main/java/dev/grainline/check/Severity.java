package dev.grainline.check;

import java.util.Locale;

/** What a failing test does. */
public enum Severity {
  /** The partition is not published. */
  ERROR,
  /** The failure is reported, and the partition is published. */
  WARN,
  /** The failing rows are set aside. Where they cannot be, as once published, it is an error. */
  QUARANTINE;

  /** Whether a finding of this severity holds its partition back. */
  public boolean blocks() {
    return this != WARN;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
