package dev.grainline.aggregate;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.SqlType;
import java.util.Locale;

/** How the parts of an aggregate merge. NULL is the empty part. */
public enum Monoid {
  SUM,
  MIN,
  MAX,
  /** Sorted sets. */
  UNION,
  /** HyperLogLog sketches; merged in groups only. */
  SKETCH,
  /** The oldest part counts. It and the rest are merged in order of time only. */
  EARLIEST,
  /** The newest part counts. */
  LATEST,
  /** Arrays, oldest first. */
  APPEND,
  /** Arrays, newest first. */
  PREPEND;

  /** A SQL aggregate that merges the parts in a group of rows. */
  public String merge(String part, SqlType type, Dialect dialect) {
    return switch (this) {
      case SUM -> dialect.cast("sum(" + part + ")", type);
      case MIN -> dialect.min(part, type);
      case MAX -> dialect.max(part, type);
      case UNION -> union(dialect.collect(part, type, "", "TRUE"), type, dialect);
      case SKETCH -> dialect.mergeSketches(part);
      case EARLIEST, LATEST, APPEND, PREPEND ->
          throw new IllegalStateException(this + " needs an order");
    };
  }

  /** Whether a window function merges parts of this type. */
  boolean canRun(SqlType type) {
    return (this == SUM || this == MIN || this == MAX)
        && (type instanceof SqlType.Simple || type instanceof SqlType.Decimal)
        && type != SqlType.Simple.JSON
        && type != SqlType.Simple.BOOLEAN;
  }

  /** Merges the parts in a window, where it {@link #canRun}. */
  String run(String part, String window, SqlType type, Dialect dialect) {
    return dialect.cast(name().toLowerCase(Locale.ROOT) + "(" + part + ")" + window, type);
  }

  /** Merges the parts in an array that has the newest first. */
  String mergeInOrder(String parts, SqlType type, Dialect dialect) {
    return switch (this) {
      case SUM -> dialect.arraySum(parts, type);
      case MIN -> dialect.ofElement(dialect.arrayMin(parts, type), type);
      case MAX -> dialect.ofElement(dialect.arrayMax(parts, type), type);
      case UNION -> union(parts, type, dialect);
      case APPEND -> dialect.flatten(dialect.reverse(parts));
      case PREPEND -> dialect.flatten(parts);
      case SKETCH -> throw new IllegalStateException("sketches merge in groups");
      case EARLIEST, LATEST -> throw new IllegalStateException(this + " is picked, not merged");
    };
  }

  private static String union(String sets, SqlType type, Dialect dialect) {
    return dialect.sortedSet(
        dialect.flatten(sets), type instanceof SqlType.ArrayOf set ? set.element() : type);
  }
}
