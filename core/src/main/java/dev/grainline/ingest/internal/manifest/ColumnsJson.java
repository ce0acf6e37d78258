package dev.grainline.ingest.internal.manifest;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;

/** Stores columns as text, whatever their names and those of their fields. */
final class ColumnsJson {
  private ColumnsJson() {}

  static JsonObject write(List<Column> columns) {
    JsonObject json = new JsonObject();
    columns.forEach(column -> json.add(column.name(), write(column.type())));
    return json;
  }

  private static JsonElement write(SqlType type) {
    JsonArray parts = new JsonArray();
    if (type instanceof SqlType.ArrayOf array) {
      parts.add(write(array.element()));
    } else if (type instanceof SqlType.MapOf map) {
      parts.add(write(map.key()));
      parts.add(write(map.value()));
    } else {
      return type instanceof SqlType.RowOf row
          ? write(row.fields())
          : new JsonPrimitive(type.toString());
    }
    return parts;
  }

  static List<Column> read(JsonElement json) {
    return json.getAsJsonObject().entrySet().stream()
        .map(entry -> new Column(entry.getKey(), type(entry.getValue())))
        .toList();
  }

  private static SqlType type(JsonElement json) {
    if (json instanceof JsonArray parts) {
      SqlType first = type(parts.get(0));
      return parts.size() == 1
          ? new SqlType.ArrayOf(first)
          : new SqlType.MapOf(first, type(parts.get(1)));
    }
    return json.isJsonObject()
        ? new SqlType.RowOf(read(json))
        : SqlType.parse(json.getAsString()).orElseGet(() -> new SqlType.Native(json.getAsString()));
  }
}
