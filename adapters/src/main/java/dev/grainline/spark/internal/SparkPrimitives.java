package dev.grainline.spark.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.iceberg.internal.DoubleText;
import dev.grainline.jdbc.Primitives;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/** Spark's spelling of the parts of portable expressions. */
enum SparkPrimitives implements Primitives {
  INSTANCE;

  @Override
  public String fail(String message) {
    return "raise_error(" + message + ")";
  }

  @Override
  public String trimStart(String text, String characters) {
    return "trim(LEADING " + Sql.text(characters) + " FROM " + text + ")";
  }

  @Override
  public String trimEnd(String text, String characters) {
    return "trim(TRAILING " + Sql.text(characters) + " FROM " + text + ")";
  }

  /** Fields would otherwise be named after their expressions, and two rows have two types. */
  @Override
  public String tuple(String values) {
    List<String> fields = SparkDialect.splitAtCommas(values);
    return IntStream.range(0, fields.size())
        .mapToObj(i -> "'f" + i + "', " + fields.get(i))
        .collect(joining(", ", "named_struct(", ")"));
  }

  @Override
  public String fromHex(String text) {
    return "unhex(" + text + ")";
  }

  @Override
  public String join(String texts) {
    return "array_join(" + texts + ", ',')";
  }

  @Override
  public String entries(String map, SqlType.MapOf type) {
    return "array_sort(map_entries(%s), (__a, __b) -> CASE WHEN __a.key < __b.key THEN -1 WHEN __a.key > __b.key THEN 1 ELSE 0 END)"
        .formatted(map);
  }

  @Override
  public String map(String entries) {
    return "map_from_entries(" + entries + ")";
  }

  @Override
  public String field(String row, SqlType.RowOf type, int index) {
    return SparkDialect.INSTANCE.field(row, type.fields().get(index).name());
  }

  @Override
  public String doubleText(String value) {
    return DoubleText.of(SparkDialect.INSTANCE, value, "CAST(" + value + " AS string)");
  }

  /** Formatting would first place the time in the session's zone, which moves one that it skips. */
  @Override
  public String timestampText(String value) {
    return "concat(replace(substring_index(%1$s, '.', 1), ' ', 'T'), '.', rpad(regexp_extract(%1$s, '[.](.*)', 1), 6, '0'))"
        .formatted("CAST(CAST(" + value + " AS timestamp_ntz) AS string)");
  }

  @Override
  public String jsonText(String json) {
    return "CAST(" + json + " AS string)";
  }

  /**
   * A variant has its keys in order. It rounds long numbers, so their digits are added as written.
   */
  @Override
  public String jsonIdentity(String json) {
    return "(coalesce(to_json(try_parse_json(%1$s)), %1$s) || '[' || array_join(array_sort(regexp_extract_all(%1$s, '[0-9.]{16,}', 0)), ', ') || ']')"
        .formatted(jsonText(json));
  }

  @Override
  public String jsonString(String text) {
    return "nullif(regexp_extract(to_json(array(CAST(%s AS string))), '(?s)^.(.*).$', 1), 'null')"
        .formatted(text);
  }

  /** A variant is read from the start of a text, whatever follows; in brackets, the rest counts. */
  @Override
  public String parseJson(String text) {
    return "CASE WHEN json_array_length('[' || %1$s || ']') = 1 AND NOT regexp_like(%1$s, '^[^\"]*''') THEN %1$s END"
        .formatted(text);
  }

  @Override
  public String fromJson(String text, SqlType type) {
    return "variant_get(try_parse_json(%s), '$', %s)"
        .formatted(parseJson(text), Sql.text(SparkTypes.spell(type)));
  }

  @Override
  public String jsonScalar(String text) {
    return "CASE WHEN NOT regexp_like(%1$s, '^\\s*[\\[{]') THEN try_variant_get(try_parse_json(%1$s), '$', 'string') END"
        .formatted(text);
  }

  @Override
  public String nativeText(String value, SqlType.Native type) {
    return type.equals(SparkTypes.BINARY)
        ? "lower(hex(" + value + "))"
        : "CAST(" + value + " AS string)";
  }

  @Override
  public String localClock(String zoned) {
    return "CAST(" + zoned + " AS timestamp_ntz)";
  }

  @Override
  public String hash(String text) {
    return "(CAST(conv(substr(md5(%s), 1, 16), 16, -10) AS bigint) & 9223372036854775807)"
        .formatted(text);
  }
}
