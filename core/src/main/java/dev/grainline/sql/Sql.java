package dev.grainline.sql;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Identifiers, literals and layout that every engine writes the same way. */
public final class Sql {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private Sql() {}

  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** The quoted names, comma-separated. */
  public static String quoteAll(Collection<String> identifiers) {
    return identifiers.stream().map(Sql::quote).collect(joining(", "));
  }

  public static String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  public static String date(LocalDate value) {
    return "DATE '" + value + "'";
  }

  public static String timestamp(LocalDateTime value) {
    return "TIMESTAMP '" + clockText(value) + "'";
  }

  /** A time as it stands inside a literal. */
  public static String clockText(LocalDateTime value) {
    return (value.equals(value.withNano(0)) ? SECONDS : MICROSECONDS).format(value);
  }

  /** A user's expression in parentheses, safe from a comment at its end. */
  public static String group(String expression) {
    return "(" + expression.strip() + (expression.contains("--") ? "\n)" : ")");
  }

  /** A query in parentheses, on lines of its own. */
  public static String subquery(String select) {
    return "(\n" + SqlText.indent(select.strip()) + "\n)";
  }

  /** All the conditions; {@code TRUE} when there are none. */
  public static String and(List<String> conditions) {
    List<String> needed = conditions.stream().filter(each -> !each.equals("TRUE")).toList();
    return needed.isEmpty() ? "TRUE" : String.join(" AND ", needed);
  }

  /** {@code SELECT items FROM from}, an item a line when they are long. */
  public static String select(List<String> items, String from) {
    String line = String.join(", ", items);
    return line.length() <= 90 && !line.contains("\n")
        ? "SELECT " + line + "\nFROM " + from
        : "SELECT\n" + SqlText.indent(String.join(",\n", items)) + "\nFROM " + from;
  }

  /** A WHERE clause on a new line, or nothing for {@code TRUE}. */
  public static String where(String condition) {
    return condition.equals("TRUE") ? "" : "\nWHERE " + condition;
  }

  /** A FILTER clause for an aggregate, or nothing for {@code TRUE}. */
  public static String filter(String condition) {
    return condition.equals("TRUE") ? "" : " FILTER (WHERE " + condition + ")";
  }

  /** A GROUP BY clause, on a new line, of the first {@code count} items; nothing for none. */
  public static String groupByFirst(int count) {
    return count == 0
        ? ""
        : IntStream.rangeClosed(1, count)
            .mapToObj(Integer::toString)
            .collect(joining(", ", "\nGROUP BY ", ""));
  }

  public static String unionAll(List<String> selects) {
    return String.join("\nUNION ALL\n", selects);
  }
}
