package dev.grainline.ingest.internal.format;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.ToNumberPolicy;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.grainline.engine.Row;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON strictly: numbers keep their digits, and a repeated key is refused. */
public final class JsonValues {
  private JsonValues() {}

  /** The one value that the text holds. */
  public static JsonElement parse(String text) {
    try {
      JsonReader reader = new JsonReader(new StringReader(text));
      reader.setStrictness(Strictness.STRICT);
      List<String> repeated = new ArrayList<>();
      JsonElement value = read(reader, repeated);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new IOException("more than one value");
      }
      if (!repeated.isEmpty()) {
        throw repeated(repeated.get(0));
      }
      return value;
    } catch (IOException malformed) {
      throw new BadValueException("is not valid JSON", "correct it");
    }
  }

  /** JSON text in one layout, with every object's keys in order. Numbers keep their digits. */
  public static String sorted(String text) {
    return sorted(JsonParser.parseString(text));
  }

  private static String sorted(JsonElement json) {
    if (json instanceof JsonObject object) {
      return object.entrySet().stream()
          .map(entry -> new JsonPrimitive(entry.getKey()) + ": " + sorted(entry.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    return json instanceof JsonArray array
        ? array.asList().stream().map(JsonValues::sorted).collect(joining(", ", "[", "]"))
        : json.toString();
  }

  public static BadValueException repeated(String key) {
    return new BadValueException("gives \"" + key + "\" two values", "remove one of them");
  }

  /** The next value. Keys that it gives two different values are added to {@code repeated}. */
  static JsonElement read(JsonReader reader, List<String> repeated) throws IOException {
    switch (reader.peek()) {
      case BEGIN_OBJECT -> {
        JsonObject object = new JsonObject();
        reader.beginObject();
        while (reader.hasNext()) {
          String key = reader.nextName();
          JsonElement value = read(reader, repeated);
          JsonElement earlier = object.asMap().put(key, value);
          if (earlier != null && !sorted(earlier).equals(sorted(value))) {
            repeated.add(key);
          }
        }
        reader.endObject();
        return object;
      }
      case BEGIN_ARRAY -> {
        JsonArray array = new JsonArray();
        reader.beginArray();
        while (reader.hasNext()) {
          array.add(read(reader, repeated));
        }
        reader.endArray();
        return array;
      }
      case NUMBER -> {
        return new JsonPrimitive(ToNumberPolicy.LAZILY_PARSED_NUMBER.readNumber(reader));
      }
      case BOOLEAN -> {
        return new JsonPrimitive(reader.nextBoolean());
      }
      case STRING -> {
        return new JsonPrimitive(reader.nextString());
      }
      case NULL -> {
        reader.nextNull();
        return JsonNull.INSTANCE;
      }
      default ->
          throw new IOException(
              "expected a value" + reader.toString().substring("JsonReader".length()));
    }
  }

  /** A value that an engine gave, of the given type, as JSON. */
  static JsonElement of(@Nullable Object value, SqlType type) {
    if (value == null) {
      return JsonNull.INSTANCE;
    }
    if (value instanceof List<?> items && type instanceof SqlType.ArrayOf arrayType) {
      JsonArray array = new JsonArray();
      items.forEach(item -> array.add(of(item, arrayType.element())));
      return array;
    }
    JsonObject object = new JsonObject();
    if (value instanceof Map<?, ?> map && type instanceof SqlType.MapOf mapType) {
      map.forEach((key, item) -> object.add(text(key), of(item, mapType.value())));
      return object;
    }
    if (value instanceof Row row && type instanceof SqlType.RowOf rowType) {
      for (int at = 0; at < rowType.fields().size(); at++) {
        Column field = rowType.fields().get(at);
        object.add(field.name(), of(row.get(at), field.type()));
      }
      return object;
    }
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new JsonPrimitive(number);
    }
    if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    return type == SqlType.Simple.JSON ? parse(text(value)) : new JsonPrimitive(text(value));
  }

  /** A single value as text, or a nested one as JSON. */
  public static String text(Object value) {
    if (value instanceof JsonPrimitive primitive) {
      return primitive.getAsString();
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
