package dev.grainline.jdbc;

import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;

/** The few engine-specific expressions from which the portable ones in this package are made. */
public interface Primitives {
  /** Fails the statement with the text that {@code message} gives. */
  String fail(String message);

  /** The same, where a value of a type, as the engine spells it, is wanted. */
  default String fail(String message, String type) {
    return "CAST(" + fail(message) + " AS " + type + ")";
  }

  /** What the first group of a regular expression finds in a text; NULL or empty for no match. */
  default String firstGroup(String text, String pattern) {
    return "regexp_extract(" + text + ", " + Sql.text(pattern) + ", 1)";
  }

  /** A text without any of these characters at its start. */
  default String trimStart(String text, String characters) {
    return "ltrim(" + text + ", " + Sql.text(characters) + ")";
  }

  /** A text without any of these characters at its end. */
  default String trimEnd(String text, String characters) {
    return "rtrim(" + text + ", " + Sql.text(characters) + ")";
  }

  /** A row of comma-separated values, whose fields' names do not matter. */
  default String tuple(String values) {
    return "ROW(" + values + ")";
  }

  /** The bytes that a text has in hexadecimal. */
  default String fromHex(String text) {
    return "from_hex(" + text + ")";
  }

  /** The texts of an array, none NULL, with commas between; empty for none. */
  String join(String texts);

  /** A map's entries in the order of their keys: rows with the fields key and value. */
  String entries(String map, SqlType.MapOf type);

  /** The map of an array of two-field rows. */
  String map(String entries);

  /** The same, for an engine that has to be told the map's type. */
  default String map(String entries, SqlType.MapOf type) {
    return map(entries);
  }

  /** The field at a position from 0 up. */
  String field(String row, SqlType.RowOf type, int index);

  /** The shortest text that reads back as the same double: 1.5, 2.0, 1e+20, nan, inf. */
  String doubleText(String value);

  /** A {@code timestamp} as 2024-01-31T10:00:00.000000. */
  String timestampText(String value);

  /** The text of a JSON value. */
  String jsonText(String json);

  /**
   * Text that is the same for JSON values that differ only in layout and in the order of keys, and
   * for no others.
   */
  default String jsonIdentity(String json) {
    return jsonText(json);
  }

  /** A text as a JSON string, in which only quotes, backslashes and controls are escaped. */
  String jsonString(String text);

  /** The text as a JSON value, or NULL if it is not JSON. */
  String parseJson(String text);

  /** JSON text as a value of a nested type, or NULL if it has another shape. */
  String fromJson(String text, SqlType type);

  /** The text of a JSON string, number or boolean; otherwise NULL. */
  String jsonScalar(String text);

  /** A value of a type that only the engine knows, as text. */
  String nativeText(String value, SqlType.Native type);

  /** Text that tells a timestamp from every other; {@code micros} does, on most engines. */
  default String timeIdentity(Column time, String micros) {
    return micros;
  }

  /** The {@code timestamp} that the session's clocks show at a {@code timestamptz}. */
  String localClock(String zoned);

  /** The low 63 bits of the first eight bytes of a text's MD5, in the engine's byte order. */
  String hash(String text);
}
