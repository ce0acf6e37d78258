package dev.grainline.template;

import java.util.List;

/**
 * The built-in macros for dates and times. Units of a day or more give dates, and others
 * timestamps.
 */
final class StandardDates {
  private static final List<String> UNITS =
      List.of("second", "minute", "hour", "day", "week", "month", "quarter", "year");

  private StandardDates() {}

  static String add(StandardCall call, String engine) {
    return plus(engine, call.choice("unit", UNITS), call.sql("amount"), call.sql("date"));
  }

  static String difference(StandardCall call, String engine) {
    return between(engine, call.choice("unit", UNITS), call.sql("from"), call.sql("to"));
  }

  /** A query with a row for each step from {@code from} up to, not including, {@code to}. */
  static String spine(StandardCall call, String engine) {
    String unit = call.choice("unit", UNITS);
    String last = "greatest(" + between(engine, unit, call.sql("from"), call.sql("to")) + ", 0)";
    // Trino's sequences hold at most 10,000 numbers.
    String numbers =
        switch (engine) {
          case "trino" ->
              "SELECT high * 10000 + low AS n FROM UNNEST(sequence(0, %1$s / 10000)) AS h (high) CROSS JOIN UNNEST(sequence(0, 9999)) AS l (low) WHERE high * 10000 + low <= %1$s";
          case "spark" -> "SELECT explode(sequence(0, %s)) AS n";
          default -> "SELECT n FROM generate_series(0, %s) AS series (n)";
        };
    String step = plus(engine, unit, "n", call.sql("from"));
    return "SELECT %1$s AS date_%2$s FROM (%3$s) AS steps WHERE %1$s < %4$s"
        .formatted(step, unit, numbers.formatted(last), typed(engine, unit, call.sql("to")));
  }

  private static String plus(String engine, String unit, String amount, String time) {
    String from = typed(engine, unit, time);
    return typed(
        engine,
        unit,
        switch (engine) {
          case "trino" -> "date_add('%s', %s, %s)".formatted(unit, amount, from);
          case "spark" ->
              "%s + make_interval(%s)"
                  .formatted(from, intervalFields(unit, "CAST(" + amount + " AS int)"));
          default ->
              "%s + (%s) * INTERVAL '%s'"
                  .formatted(from, amount, unit.equals("quarter") ? "3 month" : "1 " + unit);
        });
  }

  private static String intervalFields(String unit, String amount) {
    boolean isQuarter = unit.equals("quarter");
    int place =
        List.of("year", "month", "week", "day", "hour", "minute", "second")
            .indexOf(isQuarter ? "month" : unit);
    return "0, ".repeat(place) + amount + (isQuarter ? " * 3" : "");
  }

  /** How many starts of the unit lie after one time, up to another. Weeks start on Monday. */
  private static String between(String engine, String unit, String from, String to) {
    return "CAST("
        + ordinal(engine, unit, to)
        + " - "
        + ordinal(engine, unit, from)
        + " AS bigint)";
  }

  private static String ordinal(String engine, String unit, String time) {
    String day = typed(engine, "day", time);
    String year = "extract(year FROM " + day + ")";
    String days =
        switch (engine) {
          case "trino" -> "date_diff('day', DATE '0001-01-01', " + day + ")";
          case "spark" -> "datediff(" + day + ", DATE '0001-01-01')";
          default -> "(" + day + " - DATE '0001-01-01')";
        };
    String stamp = typed(engine, "second", time);
    String hours = "(CAST(" + days + " AS bigint) * 24 + extract(hour FROM " + stamp + "))";
    String minutes = "(" + hours + " * 60 + extract(minute FROM " + stamp + "))";
    return switch (unit) {
      case "year" -> year;
      case "quarter" -> "(" + year + " * 4 + extract(quarter FROM " + day + "))";
      case "month" -> "(" + year + " * 12 + extract(month FROM " + day + "))";
      case "week" -> "floor(" + days + " / 7e0)";
      case "day" -> days;
      case "hour" -> hours;
      case "minute" -> minutes;
      default ->
          "(" + minutes + " * 60 + CAST(floor(extract(second FROM " + stamp + ")) AS bigint))";
    };
  }

  private static String typed(String engine, String unit, String time) {
    String timestamp =
        switch (engine) {
          case "trino" -> "timestamp(6)";
          case "spark" -> "timestamp_ntz";
          default -> "timestamp";
        };
    return "CAST("
        + time
        + " AS "
        + (UNITS.indexOf(unit) < UNITS.indexOf("day") ? timestamp : "date")
        + ")";
  }
}
