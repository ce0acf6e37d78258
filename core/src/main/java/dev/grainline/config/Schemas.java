package dev.grainline.config;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.internal.Internal;
import java.util.Collection;
import java.util.List;

/** Small pieces of JSON Schema. */
public final class Schemas {
  private Schemas() {}

  public static JsonObject ofType(String... types) {
    JsonObject schema = new JsonObject();
    schema.add("type", types.length == 1 ? new JsonPrimitive(types[0]) : strings(List.of(types)));
    return schema;
  }

  public static JsonObject matching(String pattern) {
    JsonObject schema = ofType("string");
    schema.addProperty("pattern", pattern);
    return schema;
  }

  public static JsonObject oneOfWords(Collection<String> words) {
    JsonObject schema = new JsonObject();
    schema.add("enum", strings(words));
    return schema;
  }

  /** One word, and what it means. */
  @Internal
  public static JsonObject word(String word, String meaning) {
    JsonObject schema = new JsonObject();
    schema.addProperty("const", word);
    schema.addProperty("description", meaning);
    return schema;
  }

  public static JsonObject anyOf(List<JsonObject> choices) {
    JsonArray array = new JsonArray();
    choices.forEach(array::add);
    JsonObject schema = new JsonObject();
    schema.add("anyOf", array);
    return schema;
  }

  static JsonObject orNull(JsonObject schema) {
    return anyOf(List.of(schema, ofType("null")));
  }

  public static JsonArray strings(Collection<String> values) {
    JsonArray array = new JsonArray();
    values.forEach(array::add);
    return array;
  }
}
