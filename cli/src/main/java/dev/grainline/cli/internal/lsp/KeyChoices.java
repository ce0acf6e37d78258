package dev.grainline.cli.internal.lsp;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.project.ProjectSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the JSON Schema allows at one place in a YAML file. */
final class KeyChoices {
  /** A key or a value, with its description, which may be empty. */
  record Choice(String word, String description) {}

  private static final JsonObject MODEL = ProjectSchema.model();
  private static final JsonObject SOURCE = ProjectSchema.source();
  private static final JsonObject PROJECT = ProjectSchema.project();

  private final JsonObject root;
  private final List<YamlWord> words;
  private final Optional<String> usualKind;
  private List<JsonObject> schemas;

  /**
   * Follows the keys that lead to a place.
   *
   * @param usualKind the kind of a model that names none
   */
  KeyChoices(String path, List<YamlWord> words, List<String> keys, Optional<String> usualKind) {
    this.root =
        path.startsWith("models/")
            ? MODEL
            : path.startsWith("sources/")
                ? SOURCE
                : path.startsWith("exports/") ? new JsonObject() : PROJECT;
    this.words = words;
    this.usualKind = usualKind;
    schemas = alternatives(root, List.of());
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      List<String> reached = keys.subList(0, i + 1);
      schemas =
          schemas.stream()
              .flatMap(schema -> inner(schema, key).stream())
              .flatMap(schema -> alternatives(schema, reached).stream())
              .toList();
    }
  }

  List<Choice> keys() {
    Map<String, Choice> choices = new LinkedHashMap<>();
    for (JsonObject schema : schemas) {
      if (schema.has("properties")) {
        schema
            .getAsJsonObject("properties")
            .asMap()
            .forEach(
                (key, value) ->
                    choices.putIfAbsent(
                        key, new Choice(key, description(resolved(value.getAsJsonObject())))));
      }
    }
    return List.copyOf(choices.values());
  }

  List<Choice> values() {
    Map<String, Choice> choices = new LinkedHashMap<>();
    for (JsonObject schema : schemas) {
      List<String> own = new ArrayList<>();
      if (schema.has("const")) {
        own.add(schema.get("const").getAsString());
      }
      if (schema.has("enum")) {
        schema.getAsJsonArray("enum").forEach(word -> own.add(word.getAsString()));
      }
      if (new JsonPrimitive("boolean").equals(schema.get("type"))) {
        own.addAll(List.of("true", "false"));
      }
      own.forEach(
          word ->
              choices.putIfAbsent(
                  word, new Choice(word, schema.has("const") ? description(schema) : "")));
    }
    return List.copyOf(choices.values());
  }

  /** Whether {@code ref.NAME} or {@code source.NAME} belongs here. */
  boolean takesRelation() {
    return schemas.stream()
        .anyMatch(
            schema ->
                schema.has("pattern")
                    && schema.get("pattern").getAsString().contains("ref|source"));
  }

  private static String description(JsonObject schema) {
    return schema.has("description") ? schema.get("description").getAsString() : "";
  }

  private static Optional<JsonObject> inner(JsonObject schema, String key) {
    JsonElement named =
        schema.has("properties") ? schema.getAsJsonObject("properties").get(key) : null;
    return Optional.ofNullable(
            key.equals(YamlWord.ITEM)
                ? schema.get("items")
                : named != null ? named : schema.get("additionalProperties"))
        .filter(JsonElement::isJsonObject)
        .map(JsonElement::getAsJsonObject);
  }

  private JsonObject resolved(JsonObject schema) {
    return schema.has("$ref")
        ? resolved(
            root.getAsJsonObject("definitions")
                .getAsJsonObject(
                    schema.get("$ref").getAsString().substring("#/definitions/".length())))
        : schema;
  }

  private List<JsonObject> alternatives(JsonObject written, List<String> keys) {
    JsonObject schema = resolved(written);
    List<JsonObject> all = new ArrayList<>(List.of(schema));
    for (String keyword : List.of("anyOf", "allOf")) {
      if (schema.has(keyword)) {
        schema
            .getAsJsonArray(keyword)
            .forEach(each -> all.addAll(alternatives(each.getAsJsonObject(), keys)));
      }
    }
    if (schema.has("then") && holds(resolved(schema.getAsJsonObject("if")), keys)) {
      all.addAll(alternatives(schema.getAsJsonObject("then"), keys));
    }
    return all;
  }

  /** The schema's conditions each ask for one value of one key, such as a model's kind. */
  private boolean holds(JsonObject condition, List<String> keys) {
    return condition.has("properties")
        && condition.getAsJsonObject("properties").entrySet().stream()
            .allMatch(
                entry -> {
                  List<String> under =
                      Stream.concat(keys.stream(), Stream.of(entry.getKey())).toList();
                  return words.stream()
                      .filter(word -> !word.isKey() && word.keys().equals(under))
                      .map(word -> word.text().value())
                      .findFirst()
                      .or(() -> usualKind)
                      .map(JsonPrimitive::new)
                      .filter(
                          value ->
                              value.equals(
                                  resolved(entry.getValue().getAsJsonObject()).get("const")))
                      .isPresent();
                });
  }
}
