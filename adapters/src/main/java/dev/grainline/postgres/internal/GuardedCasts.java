package dev.grainline.postgres.internal;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.UUID;

/** Casts that give NULL for what does not convert. PostgreSQL 15 has none, so each tests first. */
final class GuardedCasts {
  private static final String NUMBER =
      " *[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})? *";
  private static final String DAY =
      "(?!0000)([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
          + "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
  private static final String CLOCK =
      "[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,30})?)?";
  private static final String OFFSET = " ?(Z|[+-](0[0-9]|1[0-5])(:?[0-5][0-9])?)";
  private static final String UUID = "(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8}";
  private static final Dialect DIALECT = PostgresDialect.INSTANCE;

  private GuardedCasts() {}

  /** Where there is no test for the types, it is a plain cast, which fails. */
  static String cast(String value, SqlType from, SqlType to) {
    if (to.holds(from) || to == Simple.VARCHAR) {
      return DIALECT.cast(value, to);
    }
    if (from == Simple.VARCHAR) {
      return parse(DIALECT.cast(value, from), to);
    }
    if (from == Simple.BOOLEAN) {
      return cast(DIALECT.cast(value, Simple.INT), Simple.INT, to);
    }
    if (!from.isNumeric()) {
      return DIALECT.cast(value, to);
    }
    // A double becomes a numeric with 15 digits, and its text has them all.
    String exact = from == Simple.DOUBLE ? DIALECT.cast(value, Simple.VARCHAR) : value;
    return narrowed("CAST(" + exact + " AS numeric)", to);
  }

  private static String parse(String text, SqlType to) {
    if (to.isNumeric()) {
      return narrowed(when(DIALECT.matches(text, NUMBER), "CAST(" + text + " AS numeric)"), to);
    }
    String pattern =
        switch (to.toString()) {
          case "boolean" -> "(?i)t|f|true|false|0|1";
          case "date" -> DAY;
          case "timestamp" -> DAY + "(" + CLOCK + ")?";
          case "timestamptz" -> DAY + "(" + CLOCK + "(" + OFFSET + ")?)?";
          case "uuid" -> UUID;
          default -> "";
        };
    return pattern.isEmpty()
        ? DIALECT.cast(text, to)
        : when(DIALECT.matches(text, pattern), DIALECT.cast(text, to));
  }

  private static String narrowed(String number, SqlType to) {
    if (to instanceof SqlType.Decimal decimal) {
      return decimal.isUnbounded()
          ? number
          : when(
              "abs(round(%s, %s)) < 1e%s"
                  .formatted(number, decimal.scale(), decimal.precision() - decimal.scale()),
              DIALECT.cast(number, to));
    }
    return switch (to.toString()) {
      case "boolean" -> "(" + number + " <> 0)";
      case "smallint" -> whole(number, Short.MAX_VALUE, to);
      case "int" -> whole(number, Integer.MAX_VALUE, to);
      case "bigint" -> whole(number, Long.MAX_VALUE, to);
      case "real" -> floating(number, "1e-44 AND 3.4028234e38", to);
      case "double" -> floating(number, "4e-324 AND 1.7976931348623158e308", to);
      default -> DIALECT.cast(number, to);
    };
  }

  private static String whole(String number, long most, SqlType to) {
    return when(
        "round(%s) BETWEEN %s AND %s".formatted(number, -most - 1, most), DIALECT.cast(number, to));
  }

  private static String floating(String number, String range, SqlType to) {
    return when(
        "%1$s IN (0, 'NaN', 'Infinity', '-Infinity') OR abs(%1$s) BETWEEN %2$s"
            .formatted(number, range),
        DIALECT.cast(number, to));
  }

  private static String when(String condition, String value) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }
}
