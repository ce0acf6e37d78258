package dev.grainline.ingest;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.ingest.internal.value.TimeReader;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives values that are written in YAML a type, by the rules that cells of files follow. */
public final class Constants {
  private static final Pattern TIME =
      Pattern.compile(
          "\\d{4}-\\d{2}-\\d{2}([T ]\\d{2}:\\d{2}(:\\d{2}(\\.\\d+)?)?( ?(Z|[-+]\\d{2}(:?\\d{2})?))?)?");
  private static final int MOST_DIGITS = 38;

  private Constants() {}

  /**
   * The value as a {@code Row} holds it.
   *
   * @param misfit is told why it does not fit the type, if so; the result is then null
   */
  public static @Nullable Object read(
      Value value, SqlType type, ZoneId zone, Consumer<String> misfit) {
    CellConverter cells =
        new CellConverter(type, NumberReader.PLAIN, new TimeReader(Optional.empty(), zone));
    try {
      Object read = cells.read(value instanceof Value.Chars text ? text.raw() : json(value));
      if (!cells.ignoredKeys().isEmpty()) {
        misfit.accept(
            "has fields that " + type + " lacks: " + String.join(", ", cells.ignoredKeys()));
        return null;
      }
      return read;
    } catch (BadValueException refused) {
      misfit.accept(refused.reason());
      return null;
    }
  }

  /** The narrowest of the usual types that holds all the values; text, if they are mixed. */
  public static SqlType typeOf(List<Value> all) {
    List<Value> values = all.stream().filter(value -> !(value instanceof Value.Null)).toList();
    if (values.isEmpty()) {
      return SqlType.Simple.VARCHAR;
    }
    if (values.stream().allMatch(Value.Flag.class::isInstance)) {
      return SqlType.Simple.BOOLEAN;
    }
    if (values.stream().allMatch(Value.Numeric.class::isInstance)) {
      return numberType(values.stream().map(value -> new BigDecimal(value.raw())).toList());
    }
    if (values.stream().allMatch(Value.Items.class::isInstance)) {
      return new SqlType.ArrayOf(
          typeOf(values.stream().flatMap(list -> ((Value.Items) list).items().stream()).toList()));
    }
    if (values.stream()
        .allMatch(value -> value instanceof Value.Fields row && !row.fields().isEmpty())) {
      Map<String, List<Value>> fields = new LinkedHashMap<>();
      for (Value row : values) {
        ((Value.Fields) row)
            .fields()
            .forEach(
                (name, value) ->
                    fields.computeIfAbsent(name, unused -> new ArrayList<>()).add(value));
      }
      return new SqlType.RowOf(
          fields.entrySet().stream()
              .map(field -> new Column(field.getKey(), typeOf(field.getValue())))
              .toList());
    }
    return textType(values);
  }

  /** A written value, as JSON. */
  public static JsonElement json(Value value) {
    if (value instanceof Value.Items list) {
      JsonArray array = new JsonArray();
      list.items().forEach(item -> array.add(json(item)));
      return array;
    }
    if (value instanceof Value.Fields row) {
      JsonObject object = new JsonObject();
      row.fields().forEach((name, field) -> object.add(name, json(field)));
      return object;
    }
    return value instanceof Value.Chars || value instanceof Value.Day
        ? new JsonPrimitive(value.raw())
        : JsonParser.parseString(value instanceof Value.Null ? "null" : value.raw());
  }

  private static SqlType numberType(List<BigDecimal> numbers) {
    int scale = numbers.stream().mapToInt(number -> Math.max(0, number.scale())).max().orElse(0);
    int whole = numbers.stream().mapToInt(n -> n.precision() - n.scale()).max().orElse(0);
    if (scale == 0 && numbers.stream().allMatch(n -> n.toBigInteger().bitLength() < Long.SIZE)) {
      return SqlType.Simple.BIGINT;
    }
    return scale == 0 && whole <= MOST_DIGITS
        ? new SqlType.Decimal(MOST_DIGITS, 0)
        : SqlType.Simple.DOUBLE;
  }

  private static SqlType textType(List<Value> values) {
    boolean hasClock = false;
    boolean hasZone = false;
    for (Value value : values) {
      Matcher time = TIME.matcher(value.raw());
      if (!time.matches()) {
        return SqlType.Simple.VARCHAR;
      }
      hasClock |= time.group(1) != null;
      hasZone |= time.group(4) != null;
    }
    if (hasZone) {
      return SqlType.Simple.TIMESTAMPTZ;
    }
    return hasClock ? SqlType.Simple.TIMESTAMP : SqlType.Simple.DATE;
  }
}
