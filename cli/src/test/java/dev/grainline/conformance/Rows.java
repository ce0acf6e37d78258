package dev.grainline.conformance;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Rows in a form that compares equal on every engine. A whole number is a {@code Long} and any
 * other a {@code BigDecimal} with no trailing zeros; dates and times are text, as JSON output
 * spells them; an array is a list; a map or a row is a map.
 */
public final class Rows {
  private Rows() {}

  /** An expected row: {@code row(1, "2024-01-31", 2.5, null, List.of(1, 2))}. */
  public static List<Object> row(Object... values) {
    return Arrays.stream(values).map(Rows::plain).toList();
  }

  /** Sorts by each column in turn, with NULL last. */
  public static List<List<Object>> sorted(Collection<List<Object>> rows) {
    return rows.stream().sorted(Rows::compare).toList();
  }

  /** Reads the output of {@code --format json}. */
  public static List<List<Object>> parse(String json) {
    return JsonParser.parseString(json).getAsJsonArray().asList().stream()
        .map(record -> row(record.getAsJsonObject().asMap().values().toArray()))
        .toList();
  }

  private static Object plain(Object value) {
    if (value instanceof JsonElement json) {
      return plain(unwrap(json));
    }
    if (value instanceof Number number) {
      BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
      boolean isLong = exact.scale() <= 0 && exact.toBigInteger().bitLength() < Long.SIZE;
      return isLong ? (Object) exact.longValueExact() : exact;
    }
    if (value instanceof Collection<?> items) {
      return row(items.toArray());
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, Object> entries = new TreeMap<>();
      map.forEach((key, item) -> entries.put(key.toString(), plain(item)));
      return entries;
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return value instanceof LocalDate ? value.toString() : value;
  }

  private static Object unwrap(JsonElement json) {
    if (json instanceof JsonPrimitive primitive) {
      if (primitive.isNumber()) {
        return primitive.getAsBigDecimal();
      }
      return primitive.isBoolean() ? (Object) primitive.getAsBoolean() : primitive.getAsString();
    }
    if (json instanceof JsonArray array) {
      return array.asList();
    }
    return json instanceof JsonObject object ? object.asMap() : null;
  }

  private static int compare(Object a, Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    if (a instanceof List<?> left && b instanceof List<?> right) {
      return Arrays.compare(left.toArray(), right.toArray(), Rows::compare);
    }
    if (a instanceof Number && b instanceof Number) {
      return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()));
    }
    return a.toString().compareTo(b.toString());
  }
}
