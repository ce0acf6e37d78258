package dev.grainline.duckdb;

import com.google.gson.JsonPrimitive;
import dev.grainline.jdbc.Primitives;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;

/** DuckDB's spelling of the parts of portable expressions. */
enum DuckDbPrimitives implements Primitives {
  INSTANCE;

  @Override
  public String fail(String message) {
    return "error(" + message + ")";
  }

  @Override
  public String join(String texts) {
    return "list_aggregate(list_transform([%s], lambda __texts: CASE WHEN len(__texts) = 0 THEN '' ELSE list_aggregate(__texts, 'string_agg', ',') END), 'first')"
        .formatted(texts);
  }

  @Override
  public String entries(String map, SqlType.MapOf type) {
    return "list_sort(map_entries(" + map + "))";
  }

  @Override
  public String map(String entries) {
    return "map_from_entries(" + entries + ")";
  }

  @Override
  public String field(String row, SqlType.RowOf type, int index) {
    return "struct_extract_at(" + row + ", " + (index + 1) + ")";
  }

  @Override
  public String doubleText(String value) {
    return "replace(CAST(" + value + " AS varchar), '-nan', 'nan')";
  }

  @Override
  public String timestampText(String value) {
    return "strftime(CAST(" + value + " AS timestamp), '%Y-%m-%dT%H:%M:%S.%f')";
  }

  @Override
  public String jsonText(String json) {
    return "CAST(" + json + " AS varchar)";
  }

  /** Sorting reads fractions as doubles, so the digits of long numbers are added as written. */
  @Override
  public String jsonIdentity(String json) {
    return "(CAST(json_normalize(%s) AS varchar) || CAST(list_sort(regexp_extract_all(%s, '[0-9.]{16,}')) AS varchar))"
        .formatted(json, jsonText(json));
  }

  @Override
  public String jsonString(String text) {
    return jsonText("to_json(" + text + ")");
  }

  @Override
  public String parseJson(String text) {
    return "TRY_CAST(" + text + " AS json)";
  }

  @Override
  public String fromJson(String text, SqlType type) {
    return "from_json(%s, %s)"
        .formatted(
            parseJson(text),
            Sql.text(new JsonPrimitive(DuckDbDialect.INSTANCE.type(type)).toString()));
  }

  @Override
  public String jsonScalar(String text) {
    return "json_extract_string(" + text + ", '$')";
  }

  @Override
  public String nativeText(String value, SqlType.Native type) {
    return type.spelling().equals("blob") ? "lower(hex(" + value + "))" : jsonText(value);
  }

  /** Microseconds leave out nanoseconds, and are NULL for an infinite time. */
  @Override
  public String timeIdentity(Column time, String micros) {
    String text = "CAST(" + time.sql() + " AS varchar)";
    return DuckDbTypes.widest(time.stored()).equals(time.type())
        ? "coalesce(" + micros + ", " + text + ")"
        : "CAST(CAST(" + time.sql() + " AS timestamp_ns) AS varchar)";
  }

  @Override
  public String localClock(String zoned) {
    return "CAST(" + zoned + " AS timestamp)";
  }

  /** These are the bits of {@code md5_number_upper}, a macro that takes five times as long. */
  @Override
  public String hash(String text) {
    return "CAST(md5_number(" + text + ") & 9223372036854775807::uhugeint AS bigint)";
  }
}
