package dev.grainline.config.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.sql.Value;
import java.math.BigDecimal;

/** Writes constants as JSON. */
public final class ValueJson {
  private ValueJson() {}

  public static JsonElement of(Value value) {
    if (value instanceof Value.Items list) {
      JsonArray items = new JsonArray();
      list.items().forEach(item -> items.add(of(item)));
      return items;
    } else if (value instanceof Value.Fields map) {
      JsonObject fields = new JsonObject();
      map.fields().forEach((name, field) -> fields.add(name, of(field)));
      return fields;
    } else if (value instanceof Value.Numeric) {
      return new JsonPrimitive(new BigDecimal(value.raw()));
    } else if (value instanceof Value.Flag flag) {
      return new JsonPrimitive(flag.value());
    }
    return value instanceof Value.Null ? JsonNull.INSTANCE : new JsonPrimitive(value.raw());
  }
}
