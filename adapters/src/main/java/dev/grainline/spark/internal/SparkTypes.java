package dev.grainline.spark.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.iceberg.internal.JsonColumns;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spark's spelling of types. One that Iceberg cannot store, such as an interval, is text. */
final class SparkTypes {
  static final SqlType FLOAT = new SqlType.Native("float");
  static final SqlType BINARY = new SqlType.Native("varbinary");
  static final JsonColumns JSON_COLUMNS =
      new JsonColumns(
          type -> spell(type, "json", name -> name), spelling -> nearest(stored(spelling)));

  /** A field's name is not quoted, so it ends where a type and what may follow one begin. */
  private static final Pattern FIELD =
      Pattern.compile("(?s)(.*?):(?=(?:array|map|struct)<|[a-z_ ]+(?:\\([\\d,]+\\))?[,>])");

  private static final Pattern SCALAR = Pattern.compile("([^(,>]*)(?:\\((\\d+)(?:,(\\d+))?\\))?");

  private final String text;
  private int at;

  private SparkTypes(String text) {
    this.text = text;
  }

  /** The type in which a column that Spark describes so is stored. */
  static SqlType stored(String spelling) {
    return new SparkTypes(spelling).read();
  }

  static SqlType nearest(SqlType stored) {
    return Wire.mapLeaves(stored, leaf -> leaf.equals(FLOAT) ? Simple.DOUBLE : leaf);
  }

  static Column column(String name, String spelling) {
    SqlType stored = stored(spelling);
    return new Column(name, nearest(stored), stored);
  }

  static String spell(SqlType type) {
    return spell(type, "string", NativeSql::name);
  }

  private static String spell(SqlType type, String json, UnaryOperator<String> quoting) {
    if (type instanceof SqlType.ArrayOf array) {
      return "array<" + spell(array.element(), json, quoting) + ">";
    }
    if (type instanceof SqlType.MapOf map) {
      return "map<"
          + spell(map.key(), json, quoting)
          + ","
          + spell(map.value(), json, quoting)
          + ">";
    }
    if (type instanceof SqlType.RowOf row) {
      return row.fields().stream()
          .map(field -> quoting.apply(field.name()) + ":" + spell(field.type(), json, quoting))
          .collect(joining(",", "struct<", ">"));
    }
    return switch (type.toString()) {
      case "varchar" -> "string";
      case "json" -> json;
      case "timestamp" -> "timestamp_ntz";
      case "timestamptz" -> "timestamp_ltz";
      case "varbinary" -> "binary";
      default -> type.toString();
    };
  }

  private SqlType read() {
    if (take("array<")) {
      return closed(new SqlType.ArrayOf(read()));
    }
    if (take("map<")) {
      SqlType key = read();
      take(",");
      return closed(new SqlType.MapOf(key, read()));
    }
    if (take("struct<")) {
      List<Column> fields = new ArrayList<>();
      Matcher field = FIELD.matcher(text);
      for (boolean more = !text.startsWith(">", at);
          more && field.region(at, text.length()).lookingAt();
          more = take(",")) {
        at = field.end();
        fields.add(new Column(field.group(1), read()));
      }
      return closed(new SqlType.RowOf(List.copyOf(fields)));
    }
    Matcher scalar = SCALAR.matcher(text).region(at, text.length());
    at = scalar.lookingAt() ? scalar.end() : at;
    return switch (scalar.group(1)) {
      case "boolean" -> Simple.BOOLEAN;
      case "tinyint", "smallint", "int" -> Simple.INT;
      case "bigint" -> Simple.BIGINT;
      case "float" -> FLOAT;
      case "double" -> Simple.DOUBLE;
      case "decimal" ->
          scalar.group(3) == null
              ? SqlType.Decimal.UNBOUNDED
              : new SqlType.Decimal(
                  Integer.parseInt(scalar.group(2)), Integer.parseInt(scalar.group(3)));
      case "date" -> Simple.DATE;
      case "timestamp_ntz" -> Simple.TIMESTAMP;
      case "timestamp", "timestamp_ltz" -> Simple.TIMESTAMPTZ;
      case "binary" -> BINARY;
      case "json" -> Simple.JSON;
      default -> Simple.VARCHAR;
    };
  }

  private SqlType closed(SqlType type) {
    take(">");
    return type;
  }

  private boolean take(String word) {
    boolean isThere = text.startsWith(word, at);
    at += isThere ? word.length() : 0;
    return isThere;
  }
}
