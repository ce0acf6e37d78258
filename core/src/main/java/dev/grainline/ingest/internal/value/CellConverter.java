package dev.grainline.ingest.internal.value;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.engine.Row;
import dev.grainline.ingest.internal.format.JsonValues;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives one column's cells its type, exactly or not at all. A cell is text, a {@link JsonElement},
 * or a single value that an engine read.
 */
public final class CellConverter {
  private final SqlType type;
  private final NumberReader numbers;
  private final TimeReader times;
  private final Set<String> ignoredKeys = new TreeSet<>();

  public CellConverter(SqlType type, NumberReader numbers, TimeReader times) {
    this.type = type;
    this.numbers = numbers;
    this.times = times;
  }

  /**
   * The value, as {@link Row} holds it.
   *
   * @throws BadValueException if it does not fit
   */
  public @Nullable Object read(@Nullable Object cell) {
    if (cell instanceof JsonElement json && hasHalfCharacter(json)) {
      throw new BadValueException(
          "has half of a character, such as an emoji that was cut short",
          "remove the lone escape from \\ud800 to \\udfff");
    }
    return read(cell, type, numbers);
  }

  /** Some of the keys that objects had and the declared rows lack. */
  public Set<String> ignoredKeys() {
    return ignoredKeys;
  }

  private @Nullable Object read(@Nullable Object cell, SqlType to, NumberReader style) {
    if (cell instanceof String text) {
      return to == SqlType.Simple.VARCHAR ? text : fromText(strip(text), to, style);
    }
    if (cell == null || cell instanceof JsonNull) {
      return null;
    }
    if (cell instanceof JsonElement json) {
      return fromJson(json, to, style);
    }
    if (cell instanceof Temporal time && to.isTemporal()) {
      return times.fit(time, to);
    }
    if (isBinary(cell) && to == SqlType.Simple.DOUBLE) {
      return ((Number) cell).doubleValue();
    }
    if (cell instanceof Float32 real && to instanceof SqlType.Decimal) {
      try {
        return read(real.toString(), to, NumberReader.PLAIN);
      } catch (BadValueException hasBinaryTail) {
        return read(real.digits(), to, NumberReader.PLAIN);
      }
    }
    if (cell instanceof Float32 real && to == SqlType.Simple.VARCHAR) {
      return real.digits();
    }
    if (cell instanceof Temporal && to == SqlType.Simple.JSON) {
      return new JsonPrimitive(JsonValues.text(cell)).toString();
    }
    return read(JsonValues.text(cell), to, NumberReader.PLAIN);
  }

  private static boolean isBinary(Object cell) {
    return cell instanceof Double || cell instanceof Float32;
  }

  private @Nullable Object fromText(String text, SqlType to, NumberReader style) {
    if (text.isEmpty()) {
      return null;
    }
    if (to.isInteger()) {
      return style.integer(style.bare(text), to);
    }
    if (to.isTemporal()) {
      return times.read(text, to);
    }
    if (to instanceof SqlType.Decimal decimal) {
      return style.decimal(style.bare(text), decimal);
    }
    if (to == SqlType.Simple.DOUBLE) {
      return style.real(style.bare(text));
    }
    if (to == SqlType.Simple.BOOLEAN) {
      return flag(text);
    }
    JsonElement json = JsonValues.parse(text);
    if (json.isJsonPrimitive() && to != SqlType.Simple.JSON) {
      throw wrongShape(to);
    }
    return read(json, to, NumberReader.PLAIN);
  }

  private @Nullable Object fromJson(JsonElement json, SqlType to, NumberReader style) {
    if (to == SqlType.Simple.JSON) {
      return json.toString();
    }
    if (json instanceof JsonPrimitive primitive) {
      if (primitive.isNumber() && isBinary(primitive.getAsNumber())) {
        return read(primitive.getAsNumber(), to, style);
      }
      return read(primitive.getAsString(), to, primitive.isString() ? style : NumberReader.PLAIN);
    }
    if (to == SqlType.Simple.VARCHAR) {
      return json.toString();
    }
    if (json instanceof JsonArray items && to instanceof SqlType.ArrayOf array) {
      List<@Nullable Object> values = new ArrayList<>();
      items.forEach(item -> values.add(part(item, array.element(), style)));
      return values;
    }
    if (json instanceof JsonObject object && to instanceof SqlType.MapOf map) {
      return map(object, map, style);
    }
    if (json instanceof JsonObject object && to instanceof SqlType.RowOf row) {
      return row(object, row.fields(), style);
    }
    throw wrongShape(to);
  }

  private Map<Object, @Nullable Object> map(
      JsonObject object, SqlType.MapOf to, NumberReader style) {
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      Object key = part(new JsonPrimitive(entry.getKey()), to.key(), style);
      if (key == null || entries.containsKey(key)) {
        throw new BadValueException("has a key that is empty or repeated", "correct it");
      }
      entries.put(key, part(entry.getValue(), to.value(), style));
    }
    return entries;
  }

  private Row row(JsonObject object, List<Column> fields, NumberReader style) {
    @Nullable Object[] values = new Object[fields.size()];
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      int at = position(fields, entry.getKey());
      if (at < 0) {
        if (ignoredKeys.size() < 10) {
          ignoredKeys.add(entry.getKey());
        }
      } else if (values[at] == null) {
        values[at] = part(entry.getValue(), fields.get(at).type(), style);
      } else if (!entry.getValue().isJsonNull()) {
        throw JsonValues.repeated(fields.get(at).name());
      }
    }
    return Row.of(values);
  }

  private static int position(List<Column> fields, String key) {
    for (int at = 0; at < fields.size(); at++) {
      if (fields.get(at).isNamed(key)) {
        return at;
      }
    }
    return fields.stream()
        .map(field -> SourceKeys.plainName(field.name()))
        .toList()
        .indexOf(SourceKeys.plainName(key));
  }

  private @Nullable Object part(JsonElement json, SqlType to, NumberReader style) {
    try {
      return read(json, to, style);
    } catch (BadValueException misfit) {
      throw json.isJsonPrimitive()
          ? new BadValueException("holds " + json + ", which " + misfit.reason(), misfit.fix())
          : misfit;
    }
  }

  /** JSON can escape half of a surrogate pair, which no engine's text can hold. */
  private static boolean hasHalfCharacter(JsonElement json) {
    if (json instanceof JsonObject object) {
      return object.entrySet().stream()
          .anyMatch(
              entry -> hasHalfCharacter(entry.getKey()) || hasHalfCharacter(entry.getValue()));
    }
    if (json instanceof JsonArray array) {
      return array.asList().stream().anyMatch(CellConverter::hasHalfCharacter);
    }
    return json instanceof JsonPrimitive value
        && value.isString()
        && hasHalfCharacter(value.getAsString());
  }

  private static boolean hasHalfCharacter(String text) {
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        return true;
      }
      at += Character.charCount(point);
    }
    return false;
  }

  private static BadValueException wrongShape(SqlType type) {
    return new BadValueException(
        "does not have the shape of " + type, "correct it, or declare json");
  }

  private static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default ->
          throw new BadValueException(
              "is not a boolean",
              "write true or false (or yes/no, 1/0); if it stands for no value, list it in csv:"
                  + " {null_values: [...]}");
    };
  }

  /** The text without outer spaces of any kind. */
  public static String strip(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (to > from && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isSpace(char c) {
    return (c <= ' ' || c >= '\u00a0') && (Character.isWhitespace(c) || Character.isSpaceChar(c));
  }
}
