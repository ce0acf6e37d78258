package dev.grainline.config;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A mapping with a fixed set of keys. An unknown key is an error; a key with no value is unset. */
public final class Section implements Shape<Settings> {
  private final String title;
  private final Map<String, Key<?>> keys = new LinkedHashMap<>();

  /**
   * Declares a section. Of two keys with one name, the later counts.
   *
   * @param title completes "unknown key in ...", such as "a cumulative model"
   */
  public Section(String title, List<Key<?>> keys) {
    this.title = title;
    keys.forEach(key -> this.keys.put(key.name(), key));
  }

  public static Section of(String title, Key<?>... keys) {
    return new Section(title, List.of(keys));
  }

  public String title() {
    return title;
  }

  public List<Key<?>> keys() {
    return List.copyOf(keys.values());
  }

  public boolean has(String name) {
    return keys.containsKey(name);
  }

  @Override
  public Optional<Settings> read(Yaml yaml, Diagnostics diagnostics) {
    int errors = diagnostics.errorCount();
    Settings settings = readWhatFits(yaml, diagnostics);
    return diagnostics.errorCount() == errors ? Optional.of(settings) : Optional.empty();
  }

  /** Reads the keys that are right and reports the rest, so that checking can go on. */
  public Settings readWhatFits(Yaml yaml, Diagnostics diagnostics) {
    List<Yaml.Entry> entries = List.of();
    if (yaml instanceof Yaml.Mapping mapping) {
      entries = mapping.entries();
    } else if (!Shapes.isNull(yaml)) {
      diagnostics.error(
          yaml.at(),
          "expected the keys of " + title + ", but found " + yaml.noun(),
          "write key: value pairs; " + Suggestions.fix("", keys.keySet()));
      return Settings.empty(yaml.at());
    }
    List<Settings.Setting> settings = new ArrayList<>();
    Set<String> mentioned = new HashSet<>();
    for (Yaml.Entry entry : entries) {
      String name = entry.key().value();
      Key<?> key = keys.get(name);
      if (key == null) {
        Suggestions.nearest(name, keys.keySet()).ifPresent(mentioned::add);
        diagnostics.error(
            entry.key().at(),
            "unknown key \"" + name + "\" in " + title,
            Suggestions.fix(name, keys.keySet()));
      } else if (!Shapes.isNull(entry.value())) {
        mentioned.add(name);
        key.shape()
            .read(entry.value(), diagnostics)
            .ifPresent(value -> settings.add(new Settings.Setting(key, value, entry.key().at())));
      }
    }
    for (Key<?> key : keys.values()) {
      if (key.isRequired() && !mentioned.contains(key.name())) {
        diagnostics.error(
            yaml.at(),
            title + " needs \"" + key.name() + "\"",
            "add " + key.name() + ": (" + key.shape().describe() + "). " + key.description());
      }
    }
    return new Settings(yaml.at(), settings);
  }

  @Override
  public JsonObject schema() {
    JsonObject properties = new JsonObject();
    JsonArray required = new JsonArray();
    for (Key<?> key : keys.values()) {
      JsonObject property =
          key.isRequired() ? key.shape().schema() : Schemas.orNull(key.shape().schema());
      property.addProperty("description", key.description());
      properties.add(key.name(), property);
      if (key.isRequired()) {
        required.add(key.name());
      }
    }
    JsonObject schema = Schemas.ofType("object");
    schema.add("properties", properties);
    schema.addProperty("additionalProperties", false);
    if (required.isEmpty()) {
      return Schemas.orNull(schema);
    }
    schema.add("required", required);
    return schema;
  }

  @Override
  public String describe() {
    return "{" + String.join(", ", keys.keySet()) + "}";
  }

  @Override
  public List<Section> sections() {
    return List.of(this);
  }
}
