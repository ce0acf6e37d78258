package dev.grainline.sql.internal.parse;

/** A stretch of SQL text, in UTF-16 offsets: {@code from} is in it and {@code to} is not. */
public record Range(int from, int to) {
  public static final Range NONE = new Range(0, 0);

  /** Whether a cursor at this offset is in the stretch or at either of its ends. */
  public boolean touches(int offset) {
    return from <= offset && offset <= to;
  }

  public Range through(Range last) {
    return new Range(from, Math.max(to, last.to));
  }
}
