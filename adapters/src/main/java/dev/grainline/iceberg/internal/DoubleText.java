package dev.grainline.iceberg.internal;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;

/** Respells doubles for the engines that print them as Java does. */
public final class DoubleText {
  private DoubleText() {}

  /**
   * See {@code Primitives.doubleText}.
   *
   * @param printed the value as Java prints it, such as 1.0E-5
   */
  public static String of(Dialect dialect, String value, String printed) {
    return """
        CASE WHEN %1$s = 0 THEN %2$s WHEN abs(%1$s) >= 1e-4 AND abs(%1$s) < 1e16 \
        THEN regexp_replace(%3$s, '([.][0-9]+?)0*$', '$1') \
        WHEN %1$s IS NOT NULL THEN replace(regexp_replace(regexp_replace(lower(replace(%2$s, '.0E', 'E')), \
        'e([0-9])', 'e+$1'), 'e-([0-9])$', 'e-0$1'), 'infinity', 'inf') END"""
        .formatted(
            value,
            printed,
            dialect.cast(dialect.cast(printed, new SqlType.Decimal(38, 21)), Simple.VARCHAR));
  }
}
