package dev.grainline.project;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Writes each part that a JSON Schema has more than once as one definition. */
final class SharedSchemas {
  /** A shorter part is hardly longer than a reference to it. */
  private static final int SHORTEST = 80;

  private static final Set<String> ONE = Set.of("items", "additionalProperties", "then", "else");
  private static final Set<String> LISTS = Set.of("anyOf", "allOf");
  private static final Set<String> BY_NAME = Set.of("properties", "definitions");

  private final Map<String, Integer> counts = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Integer> taken = new HashMap<>();
  private final JsonObject definitions = new JsonObject();

  private SharedSchemas() {}

  static JsonObject share(JsonObject document) {
    SharedSchemas shared = new SharedSchemas();
    shared.count(document);
    JsonObject result = withParts(document, "file", shared::refer);
    if (result.has("definitions")) {
      result.remove("definitions").getAsJsonObject().asMap().forEach(shared.definitions::add);
    }
    result.add("definitions", shared.definitions);
    return result;
  }

  /** What is inside a repeated part counts once. */
  private JsonObject count(JsonObject schema) {
    return counts.merge(schema.toString(), 1, Integer::sum) > 1
        ? schema
        : withParts(schema, "", (part, key) -> count(part));
  }

  private JsonObject refer(JsonObject schema, String key) {
    String text = schema.toString();
    if (text.length() < SHORTEST || counts.getOrDefault(text, 0) < 2) {
      return withParts(schema, key, this::refer);
    }
    if (!names.containsKey(text)) {
      String name = key + "." + taken.merge(key, 1, Integer::sum);
      names.put(text, name);
      definitions.add(name, withParts(schema, key, this::refer));
    }
    JsonObject reference = new JsonObject();
    reference.addProperty("$ref", "#/definitions/" + names.get(text));
    return reference;
  }

  /** A copy with each schema in it replaced, given the YAML key that it is under. */
  private static JsonObject withParts(
      JsonObject schema, String key, BiFunction<JsonObject, String, JsonObject> replace) {
    JsonObject copy = new JsonObject();
    schema
        .asMap()
        .forEach(
            (keyword, value) -> {
              if (ONE.contains(keyword) && value.isJsonObject()) {
                copy.add(keyword, replace.apply(value.getAsJsonObject(), key));
              } else if (LISTS.contains(keyword)) {
                JsonArray parts = new JsonArray();
                value
                    .getAsJsonArray()
                    .forEach(part -> parts.add(replace.apply(part.getAsJsonObject(), key)));
                copy.add(keyword, parts);
              } else if (BY_NAME.contains(keyword)) {
                JsonObject parts = new JsonObject();
                value
                    .getAsJsonObject()
                    .asMap()
                    .forEach(
                        (name, part) ->
                            parts.add(name, replace.apply(part.getAsJsonObject(), name)));
                copy.add(keyword, parts);
              } else {
                copy.add(keyword, value);
              }
            });
    return copy;
  }
}
