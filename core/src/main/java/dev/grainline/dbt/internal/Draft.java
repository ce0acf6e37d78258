package dev.grainline.dbt.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.config.Schemas;
import dev.grainline.config.internal.ValueJson;
import dev.grainline.sql.Value;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** A map of keys on its way into a YAML file. An empty value is not set. */
final class Draft {
  private final JsonObject keys;

  Draft() {
    this(new JsonObject());
  }

  private Draft(JsonObject keys) {
    this.keys = keys;
  }

  Draft set(String key, String text) {
    return text.isBlank() ? this : put(key, new JsonPrimitive(text));
  }

  Draft set(String key, List<String> texts) {
    return texts.isEmpty() ? this : put(key, Schemas.strings(texts));
  }

  Draft set(String key, Draft inner) {
    return put(key, inner.keys);
  }

  Draft set(String key, Value value) {
    return put(key, ValueJson.of(value));
  }

  Draft setAll(String key, Map<String, Value> values) {
    values.forEach((name, value) -> in(key).set(name, value));
    return this;
  }

  Draft flag(String key) {
    return put(key, new JsonPrimitive(true));
  }

  /** The map under a key, which is made if it is not there. */
  Draft in(String key) {
    if (!keys.has(key)) {
      keys.add(key, new JsonObject());
    }
    return new Draft(keys.getAsJsonObject(key));
  }

  /** The keys of a column, whatever the case in which it was first named. */
  Draft column(String name) {
    Draft columns = in("columns");
    return columns.in(
        columns.keys.keySet().stream().filter(name::equalsIgnoreCase).findFirst().orElse(name));
  }

  /** Adds to the list under a key. A map of one key with no value is written as that key. */
  void add(String key, Draft item) {
    if (!keys.has(key)) {
      keys.add(key, new JsonArray());
    }
    boolean isBare = item.keys.size() == 1 && item.keys.asMap().containsValue(new JsonObject());
    keys.getAsJsonArray(key)
        .add(isBare ? new JsonPrimitive(item.keys.keySet().iterator().next()) : item.keys);
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  String yaml() {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    org.yaml.snakeyaml.Yaml yaml = new org.yaml.snakeyaml.Yaml(options);
    MappingNode root = (MappingNode) yaml.represent(plain(keys));
    root.setFlowStyle(DumperOptions.FlowStyle.BLOCK);
    for (NodeTuple entry : root.getValue()) {
      if (entry.getValueNode() instanceof CollectionNode<?> inner
          && (inner instanceof MappingNode
              || inner.getValue().stream()
                  .anyMatch(
                      item -> item instanceof ScalarNode text && text.getValue().length() > 40))) {
        inner.setFlowStyle(DumperOptions.FlowStyle.BLOCK);
      }
    }
    StringWriter text = new StringWriter();
    yaml.serialize(root, text);
    return text.toString();
  }

  private Draft put(String key, JsonElement value) {
    keys.add(key, value);
    return this;
  }

  /** The same in the types that the YAML library writes. */
  private static @Nullable Object plain(JsonElement element) {
    if (element instanceof JsonObject object) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      object.entrySet().forEach(entry -> entries.put(entry.getKey(), plain(entry.getValue())));
      return entries;
    } else if (element instanceof JsonArray list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.forEach(item -> items.add(plain(item)));
      return items;
    } else if (element instanceof JsonPrimitive value && value.isNumber()) {
      BigDecimal number = value.getAsBigDecimal();
      return number.scale() > 0 ? number : number.toBigInteger();
    } else if (element instanceof JsonPrimitive value) {
      return value.isBoolean()
          ? (Object) value.getAsBoolean()
          : value.getAsString().replaceAll("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f]", "");
    }
    return null;
  }
}
