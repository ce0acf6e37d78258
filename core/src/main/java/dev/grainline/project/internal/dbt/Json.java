package dev.grainline.project.internal.dbt;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.sql.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A part of one of dbt's documents. What is missing, or of another form, reads as empty. */
public record Json(JsonElement element) {
  public static final Json NONE = new Json(JsonNull.INSTANCE);

  /** The value at a path of keys. */
  public Json at(String... path) {
    JsonElement found = element;
    for (String key : path) {
      found =
          found instanceof JsonObject object && object.has(key)
              ? object.get(key)
              : JsonNull.INSTANCE;
    }
    return new Json(found);
  }

  public boolean isAbsent() {
    return element.isJsonNull();
  }

  /** This, or the other if this is absent. */
  public Json or(Json other) {
    return isAbsent() ? other : this;
  }

  public String text(String... path) {
    return at(path).element instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  public boolean isTrue(String... path) {
    return text(path).equalsIgnoreCase("true");
  }

  /** The items of a list; any other value counts as a list of one. */
  public List<Json> items(String... path) {
    Json value = at(path);
    if (value.element instanceof JsonArray list) {
      return list.asList().stream().map(Json::new).toList();
    }
    return value.isAbsent() ? List.of() : List.of(value);
  }

  public List<String> texts(String... path) {
    return items(path).stream().map(item -> item.text()).toList();
  }

  /** The entries of a map, in order. */
  public Map<String, Json> fields(String... path) {
    Map<String, Json> fields = new LinkedHashMap<>();
    if (at(path).element instanceof JsonObject object) {
      object.entrySet().forEach(entry -> fields.put(entry.getKey(), new Json(entry.getValue())));
    }
    return fields;
  }

  /** The same as a constant. */
  public Value value() {
    if (element.isJsonArray()) {
      return new Value.Items(items().stream().map(Json::value).toList());
    }
    if (element instanceof JsonPrimitive value) {
      return value.isString()
          ? new Value.Chars(value.getAsString())
          : Value.infer(value.getAsString());
    }
    Map<String, Value> values = new LinkedHashMap<>();
    fields().forEach((key, field) -> values.put(key, field.value()));
    return isAbsent() ? new Value.Null() : new Value.Fields(values);
  }
}
