package dev.grainline.duckdb;

import dev.grainline.jdbc.TypeSpelling;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads DuckDB's spellings of types: as they are stored, and as the nearest that all engines have.
 */
final class DuckDbTypes {
  private static final Pattern LIST = Pattern.compile("(?s)(.+)\\[(\\d*)]");
  private static final Pattern FIELD =
      Pattern.compile("(?s)(?!TIME(?:STAMP)? WITH)((?:\"[^\"]*\")+|[^\\s\"(]+) (.+)");
  private static final int UNSIGNED_DIGITS = 20;

  /** The types with values that their nearest lacks. */
  private static final Set<String> WIDER = Set.of("hugeint", "uhugeint", "timestamp_ns");

  /** The types that are stored as their nearest. The driver gives an enum without its values. */
  private static final Set<String> COMMON =
      Set.of(
          "boolean",
          "integer",
          "bigint",
          "double",
          "varchar",
          "\"null\"",
          "null",
          "enum",
          "date",
          "timestamp",
          "timestamp with time zone",
          "json");

  private DuckDbTypes() {}

  static Column column(String name, String spelling) {
    return new Column(name, nearest(spelling), stored(spelling));
  }

  static SqlType nearest(String spelling) {
    Matcher list = LIST.matcher(spelling);
    if (list.matches()) {
      return new SqlType.ArrayOf(nearest(list.group(1)));
    }
    TypeSpelling parts = TypeSpelling.of(spelling);
    return switch (parts.name()) {
      case "boolean" -> Simple.BOOLEAN;
      case "tinyint", "smallint", "integer", "utinyint", "usmallint" -> Simple.INT;
      case "bigint", "uinteger", "hugeint", "uhugeint" -> Simple.BIGINT;
      case "ubigint" -> new SqlType.Decimal(UNSIGNED_DIGITS, 0);
      case "float", "double" -> Simple.DOUBLE;
      case "decimal" -> parts.decimal();
      case "varchar", "enum", "\"null\"", "null" -> Simple.VARCHAR;
      case "date" -> Simple.DATE;
      case "timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns" -> Simple.TIMESTAMP;
      case "timestamp with time zone" -> Simple.TIMESTAMPTZ;
      case "json" -> Simple.JSON;
      case "map" -> parts.map(DuckDbTypes::nearest);
      case "struct", "tuple" -> parts.row(FIELD, DuckDbTypes::nearest);
      default -> own(spelling, parts);
    };
  }

  /** See {@link dev.grainline.engine.Dialect#nearest}. */
  static SqlType nearest(SqlType stored) {
    return Wire.mapLeaves(
        stored, leaf -> leaf instanceof SqlType.Native own ? nearest(own.spelling()) : leaf);
  }

  /** See {@link dev.grainline.engine.Dialect#widest}. */
  static SqlType widest(SqlType stored) {
    return Wire.mapLeaves(
        unsized(stored), leaf -> WIDER.contains(leaf.toString()) ? leaf : nearest(leaf));
  }

  /** The type with lists in place of its arrays of one length. */
  static SqlType unsized(SqlType stored) {
    return Wire.mapLeaves(
        stored,
        leaf -> {
          Matcher array = LIST.matcher(leaf.toString());
          return array.matches() ? new SqlType.ArrayOf(unsized(stored(array.group(1)))) : leaf;
        });
  }

  private static SqlType stored(String spelling) {
    Matcher list = LIST.matcher(spelling);
    if (list.matches()) {
      return list.group(2).isEmpty()
          ? new SqlType.ArrayOf(stored(list.group(1)))
          : new SqlType.Native(spelling);
    }
    if (COMMON.contains(spelling.toLowerCase(Locale.ROOT))) {
      return nearest(spelling);
    }
    TypeSpelling parts = TypeSpelling.of(spelling);
    return switch (parts.name()) {
      case "decimal" -> parts.decimal();
      case "map" -> parts.map(DuckDbTypes::stored);
      case "struct", "tuple" -> parts.row(FIELD, DuckDbTypes::stored);
      default -> own(spelling, parts);
    };
  }

  private static SqlType own(String spelling, TypeSpelling parts) {
    return new SqlType.Native(parts.arguments().isEmpty() ? parts.name() : spelling);
  }
}
