package dev.grainline.ingest.internal.value;

/**
 * A 32-bit float. As a double it keeps its value, and so shows more digits than were written into
 * it: 19.99 is 19.989999771118164.
 */
public final class Float32 extends Number {
  private static final long serialVersionUID = 1;

  private final float value;

  public Float32(float value) {
    this.value = value;
  }

  /** The few digits that tell it from other floats. */
  String digits() {
    return Float.toString(value);
  }

  @Override
  public double doubleValue() {
    return value;
  }

  @Override
  public float floatValue() {
    return value;
  }

  @Override
  public long longValue() {
    return (long) value;
  }

  @Override
  public int intValue() {
    return (int) value;
  }

  @Override
  public String toString() {
    return Double.toString(value);
  }
}
