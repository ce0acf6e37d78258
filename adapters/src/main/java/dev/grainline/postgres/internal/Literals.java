package dev.grainline.postgres.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.internal.TimeText;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes values as the text that PostgreSQL has for them. */
final class Literals {
  private static final Pattern TIME =
      Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d)(?: ([\\d:.]+)([+-][\\d:]+)?)?( BC)?");

  private Literals() {}

  /** The value in the form that {@link Driver#value} gives; a row is the list of its fields. */
  static @Nullable Object read(@Nullable String text, SqlType type) {
    if (text == null) {
      return null;
    }
    if (type instanceof SqlType.ArrayOf array) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (String element : elements(text)) {
        boolean isWrapped = element != null && CompositeTypes.isArray(array.element());
        elements.add(
            read(
                isWrapped ? members(requireNonNull(element), false).get(0) : element,
                array.element()));
      }
      return elements;
    }
    if (type instanceof SqlType.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (String entry : elements(text)) {
        if (entry != null) {
          List<@Nullable String> pair = members(entry, false);
          entries.put(read(pair.get(0), map.key()), read(pair.get(1), map.value()));
        }
      }
      return entries;
    }
    if (type instanceof SqlType.RowOf row) {
      List<@Nullable String> texts = members(text, false);
      return IntStream.range(0, row.fields().size())
          .mapToObj(i -> read(texts.get(i), row.fields().get(i).type()))
          .toList();
    }
    if (type.isTemporal()) {
      return time(text, type);
    }
    if (type == Simple.BOOLEAN) {
      return text.equals("t");
    }
    if (type.isInteger()) {
      return Long.valueOf(text);
    }
    if (type instanceof SqlType.Decimal && Character.isLetter(text.charAt(text.length() - 1))) {
      throw GrainlineException.invalid(
          "a numeric value is " + text + ", which is no decimal: cast it to double precision");
    }
    return type.equals(TypeCatalog.BYTES) ? text.substring(2) : text;
  }

  /** The text of a value that has the class which {@link Row} gives for its type. */
  static @Nullable String write(@Nullable Object value, SqlType type) {
    if (value == null) {
      return null;
    }
    if (type instanceof SqlType.ArrayOf array) {
      SqlType element = array.element();
      return array(
          ((List<?>) value)
              .stream()
                  .map(
                      each ->
                          each != null && CompositeTypes.isArray(element)
                              ? "(" + quoted(write(each, element), "") + ")"
                              : write(each, element)));
    }
    if (type instanceof SqlType.MapOf map) {
      return array(
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(entry -> write(Row.of(entry.getKey(), entry.getValue()), Wire.entry(map))));
    }
    if (type instanceof SqlType.RowOf row) {
      return IntStream.range(0, row.fields().size())
          .mapToObj(i -> quoted(write(((Row) value).get(i), row.fields().get(i).type()), ""))
          .collect(joining(",", "(", ")"));
    }
    String text = Wire.encode(value, type);
    if (type.isTemporal()) {
      return text.startsWith("+")
          ? text.substring(1)
          : text.contains("(BC)") ? text.replace(" (BC)", "") + " BC" : text;
    }
    return type.equals(TypeCatalog.BYTES) ? "\\x" + text : text;
  }

  private static String array(Stream<@Nullable String> elements) {
    return elements.map(each -> quoted(each, "NULL")).collect(joining(",", "{", "}"));
  }

  private static String quoted(@Nullable String text, String none) {
    return text == null ? none : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static Object time(String text, SqlType type) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      boolean isEarliest = text.startsWith("-");
      LocalDateTime end = isEarliest ? TimeText.MINUS_INFINITY : TimeText.INFINITY;
      return type == Simple.DATE
          ? LocalDate.ofEpochDay(isEarliest ? -Integer.MAX_VALUE : Integer.MAX_VALUE)
          : type == Simple.TIMESTAMP ? end : end.atOffset(ZoneOffset.UTC);
    }
    int year = Integer.parseInt(parts.group(1));
    LocalDate day =
        LocalDate.of(
            parts.group(6) == null ? year : 1 - year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
    if (parts.group(4) == null) {
      return day;
    }
    LocalDateTime clock = day.atTime(LocalTime.parse(parts.group(4)));
    return parts.group(5) == null ? clock : clock.atOffset(ZoneOffset.of(parts.group(5)));
  }

  /**
   * An array may begin with its bounds. One of several dimensions is read as {@code unnest} would.
   */
  private static List<@Nullable String> elements(String array) {
    return array.equals("{}") ? List.of() : members(array.substring(array.indexOf('{')), true);
  }

  /** What stands between the commas of an array or a row. */
  private static List<@Nullable String> members(String text, boolean isArray) {
    List<@Nullable String> members = new ArrayList<>();
    StringBuilder member = new StringBuilder();
    boolean isInQuotes = false;
    boolean wasQuoted = false;
    int last = text.length() - 1;
    for (int at = 1; at <= last; at++) {
      char c = text.charAt(at);
      if (!isInQuotes && (c == ',' || at == last)) {
        boolean isNull = !wasQuoted && (isArray ? "NULL" : "").contentEquals(member);
        members.add(isNull ? null : member.toString());
        member.setLength(0);
        wasQuoted = false;
      } else if (c == '\\' || (c == '"' && isInQuotes && text.charAt(at + 1) == '"')) {
        member.append(text.charAt(++at));
      } else if (c == '"') {
        isInQuotes = !isInQuotes;
        wasQuoted = true;
      } else if (isInQuotes || !isArray || (c != '{' && c != '}')) {
        member.append(c);
      }
    }
    return members;
  }
}
