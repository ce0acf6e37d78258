package dev.grainline.engine.internal;

import com.google.gson.JsonParser;
import com.google.gson.stream.JsonWriter;
import dev.grainline.engine.Row;
import dev.grainline.internal.TimeText;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells the values of a {@link Row}. */
public final class CellText {
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxxxx", Locale.ROOT);

  private CellText() {}

  /** A value as text; an array, a map or a row as JSON. */
  public static String text(Object value, SqlType type) {
    if (value instanceof Long || value instanceof String) {
      return value.toString();
    }
    if (value instanceof BigDecimal exact) {
      // Where it has no exponent, toString gives the same text in a fraction of the time.
      String text = exact.toString();
      return text.indexOf('E') < 0 ? text : exact.toPlainString();
    }
    if (value instanceof LocalDateTime time
        && time.get(ChronoField.NANO_OF_SECOND) == 0
        && time.getYear() >= 1000
        && time.getYear() <= 9999) {
      return toTheSecond(time);
    }
    if (value instanceof List || value instanceof Map || value instanceof Row) {
      return json(value, type);
    }
    Optional<String> unusual = TimeText.unusual(value);
    if (unusual.isPresent()) {
      return unusual.get();
    }
    if (value instanceof Double real && Math.abs(real) >= 1e7 && Math.abs(real) < 1e16) {
      return BigDecimal.valueOf(real).toPlainString();
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    if (value instanceof OffsetDateTime zoned) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(zoned) + OFFSET.format(zoned);
    }
    return value.toString();
  }

  /** As the formatter spells it, which takes several times as long. */
  private static String toTheSecond(LocalDateTime time) {
    int[] pairs = {
      time.getYear() / 100,
      time.getYear() % 100,
      time.getMonthValue(),
      time.getDayOfMonth(),
      time.getHour(),
      time.getMinute(),
      time.getSecond()
    };
    char[] text = "0000-00-00T00:00:00".toCharArray();
    for (int i = 0; i < pairs.length; i++) {
      int at = Math.max(0, 3 * i - 1);
      text[at] = (char) ('0' + pairs[i] / 10);
      text[at + 1] = (char) ('0' + pairs[i] % 10);
    }
    return new String(text);
  }

  public static String json(Object value, SqlType type) {
    StringWriter text = new StringWriter();
    try {
      write(new JsonWriter(text), value, type);
    } catch (IOException impossibleInMemory) {
      throw new UncheckedIOException(impossibleInMemory);
    }
    return text.toString();
  }

  /** Adds a value's JSON to a text. The commonest values need no writer. */
  public static void appendJson(StringBuilder text, @Nullable Object value, SqlType type) {
    if (value == null
        || (type.isInteger() && (value instanceof Long || value instanceof Integer))) {
      text.append(value);
    } else if (type == SqlType.Simple.VARCHAR && value instanceof String plain && isPlain(plain)) {
      text.append('"').append(plain).append('"');
    } else {
      text.append(json(value, type));
    }
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each < ' ' || each > '~' || each == '"' || each == '\\') {
        return false;
      }
    }
    return true;
  }

  private static void write(JsonWriter json, @Nullable Object value, SqlType type)
      throws IOException {
    if (value == null) {
      json.nullValue();
    } else if (value instanceof List<?> items && type instanceof SqlType.ArrayOf array) {
      json.beginArray();
      for (Object item : items) {
        write(json, item, array.element());
      }
      json.endArray();
    } else if (value instanceof Map<?, ?> entries && type instanceof SqlType.MapOf map) {
      json.beginObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        write(json.name(text(entry.getKey(), map.key())), entry.getValue(), map.value());
      }
      json.endObject();
    } else if (value instanceof Row row && type instanceof SqlType.RowOf shape) {
      json.beginObject();
      for (int i = 0; i < shape.fields().size(); i++) {
        Column field = shape.fields().get(i);
        write(json.name(field.name()), row.get(i), field.type());
      }
      json.endObject();
    } else if (type == SqlType.Simple.JSON) {
      json.jsonValue(JsonParser.parseString(value.toString()).toString());
    } else if (value instanceof Boolean
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      json.jsonValue(text(value, type));
    } else {
      boolean nests = value instanceof List || value instanceof Map || value instanceof Row;
      json.value(nests ? value.toString() : text(value, type));
    }
  }
}
