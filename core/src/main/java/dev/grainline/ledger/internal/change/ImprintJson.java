package dev.grainline.ledger.internal.change;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.config.Schemas;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** An {@link Imprint} as it is stored. */
public final class ImprintJson {
  private static final JsonPrimitive ALL = new JsonPrimitive("all");

  private ImprintJson() {}

  public static JsonObject write(Imprint imprint) {
    JsonObject json = new JsonObject();
    json.addProperty("exact", imprint.exact());
    json.addProperty("assumed", imprint.assumed());
    json.addProperty("has_all_rows", imprint.hasAllRows());
    imprint.columns().ifPresent(map -> json.add("map", write(map)));
    return json;
  }

  public static Imprint read(JsonObject json) {
    return new Imprint(
        json.get("exact").getAsString(),
        json.get("assumed").getAsString(),
        json.get("has_all_rows").getAsBoolean(),
        Optional.ofNullable(json.getAsJsonObject("map")).map(ImprintJson::map));
  }

  private static JsonObject write(ColumnMap map) {
    JsonObject json = new JsonObject();
    json.add("input_shapes", object(map.inputShapes(), JsonPrimitive::new));
    json.addProperty("rows", map.rows());
    json.add("columns", object(map.columns(), JsonPrimitive::new));
    json.add("readings", object(map.readings(), ImprintJson::write));
    return json;
  }

  private static ColumnMap map(JsonObject json) {
    return new ColumnMap(
        members(json.get("input_shapes"), JsonElement::getAsString),
        json.get("rows").getAsString(),
        members(json.get("columns"), JsonElement::getAsString),
        members(json.get("readings"), each -> reading(each.getAsJsonObject())));
  }

  private static JsonObject write(Reading reading) {
    JsonObject json = new JsonObject();
    json.add("always", write(reading.always()));
    json.add("by_column", object(reading.byColumn(), ImprintJson::write));
    return json;
  }

  private static Reading reading(JsonObject json) {
    return new Reading(
        columns(json.get("always")), members(json.get("by_column"), ImprintJson::columns));
  }

  private static JsonElement write(ColumnSet columns) {
    return columns.isAll() ? ALL : Schemas.strings(List.copyOf(columns.names()));
  }

  private static ColumnSet columns(JsonElement json) {
    return json.isJsonArray()
        ? ColumnSet.of(
            json.getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList())
        : ColumnSet.ALL;
  }

  private static <T> JsonObject object(Map<String, T> map, Function<T, JsonElement> write) {
    JsonObject json = new JsonObject();
    new TreeMap<>(map).forEach((name, value) -> json.add(name, write.apply(value)));
    return json;
  }

  private static <T> Map<String, T> members(JsonElement json, Function<JsonElement, T> read) {
    Map<String, T> map = new TreeMap<>();
    json.getAsJsonObject().asMap().forEach((name, value) -> map.put(name, read.apply(value)));
    return map;
  }
}
