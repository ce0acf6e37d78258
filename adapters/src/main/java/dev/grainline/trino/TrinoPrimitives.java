package dev.grainline.trino;

import dev.grainline.iceberg.internal.DoubleText;
import dev.grainline.jdbc.Primitives;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;

/** Trino's spelling of the parts of portable expressions. */
enum TrinoPrimitives implements Primitives {
  INSTANCE;

  @Override
  public String fail(String message) {
    return "fail(" + message + ")";
  }

  @Override
  public String join(String texts) {
    return "array_join(" + texts + ", ',')";
  }

  @Override
  public String entries(String map, SqlType.MapOf type) {
    return """
        transform(array_sort(map_entries(%s), (__a, __b) -> IF(__a[1] < __b[1], -1, IF(__a[1] > __b[1], 1, 0))), \
        __entry -> %s)"""
        .formatted(
            map,
            TrinoDialect.INSTANCE.row(
                List.of(new Column("key", type.key()), new Column("value", type.value())),
                List.of("__entry[1]", "__entry[2]")));
  }

  @Override
  public String map(String entries) {
    return "map_from_entries(" + entries + ")";
  }

  @Override
  public String field(String row, SqlType.RowOf type, int index) {
    return "(" + row + ")[" + (index + 1) + "]";
  }

  @Override
  public String doubleText(String value) {
    return DoubleText.of(TrinoDialect.INSTANCE, value, "format('%s', " + value + ")");
  }

  @Override
  public String timestampText(String value) {
    return "replace(CAST(CAST(" + value + " AS timestamp(6)) AS varchar), ' ', 'T')";
  }

  /** A JSON value is {@code json} as functions give it, and {@code varchar} once it is stored. */
  @Override
  public String jsonText(String json) {
    return "IF((%1$s) IS NOT NULL, format('%%s', %1$s))".formatted(json);
  }

  /** Sorting reads fractions as doubles, so the digits of long numbers are added as written. */
  @Override
  public String jsonIdentity(String json) {
    return "(coalesce(try(json_format(json_parse(%1$s))), %1$s) || '[' || array_join(array_sort(regexp_extract_all(%1$s, '[0-9.]{16,}')), ', ') || ']')"
        .formatted(jsonText(json));
  }

  @Override
  public String jsonString(String text) {
    // Casting the whole text to JSON would escape emoji too.
    String quoted = "json_format(CAST(__found[1] AS json))";
    return "('\"' || regexp_replace(%1$s, '([\"\\\\\\x00-\\x1f])', __found -> substr(%2$s, 2, length(%2$s) - 2)) || '\"')"
        .formatted(text, quoted);
  }

  @Override
  public String parseJson(String text) {
    return "IF(try(json_parse(%1$s)) IS NOT NULL, %1$s)".formatted(text);
  }

  @Override
  public String fromJson(String text, SqlType type) {
    return "TRY_CAST(try(json_parse(%s)) AS %s)".formatted(text, TrinoDialect.INSTANCE.type(type));
  }

  @Override
  public String jsonScalar(String text) {
    return "json_extract_scalar(" + text + ", '$')";
  }

  @Override
  public String nativeText(String value, SqlType.Native type) {
    return type.equals(TrinoDialect.BINARY)
        ? "lower(to_hex(CAST(" + value + " AS varbinary)))"
        : "CAST(" + value + " AS varchar)";
  }

  @Override
  public String localClock(String zoned) {
    return "CAST(at_timezone(" + zoned + ", current_timezone()) AS timestamp(6))";
  }

  @Override
  public String hash(String text) {
    return "bitwise_and(from_big_endian_64(reverse(substr(md5(to_utf8(%s)), 1, 8))), 9223372036854775807)"
        .formatted(text);
  }
}
