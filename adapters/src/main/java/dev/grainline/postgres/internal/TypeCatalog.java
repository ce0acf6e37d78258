package dev.grainline.postgres.internal;

import dev.grainline.engine.Row;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Tells which type a number of PostgreSQL's stands for. */
final class TypeCatalog {
  static final SqlType BYTES = new SqlType.Native("bytea");
  private static final SqlType SMALLINT = new SqlType.Native("smallint");
  private static final SqlType REAL = new SqlType.Native("real");
  private static final long NUMERIC = 1700;
  private static final long NUMERICS = 1231;

  /** The numbers of built-in types never change. */
  private static final Map<Long, SqlType> BUILT_IN =
      Map.ofEntries(
          Map.entry(16L, Simple.BOOLEAN),
          Map.entry(17L, BYTES),
          Map.entry(18L, Simple.VARCHAR),
          Map.entry(19L, Simple.VARCHAR),
          Map.entry(20L, Simple.BIGINT),
          Map.entry(21L, SMALLINT),
          Map.entry(23L, Simple.INT),
          Map.entry(25L, Simple.VARCHAR),
          Map.entry(26L, Simple.BIGINT),
          Map.entry(114L, Simple.JSON),
          Map.entry(700L, REAL),
          Map.entry(701L, Simple.DOUBLE),
          Map.entry(705L, Simple.VARCHAR),
          Map.entry(1042L, Simple.VARCHAR),
          Map.entry(1043L, Simple.VARCHAR),
          Map.entry(1082L, Simple.DATE),
          Map.entry(1114L, Simple.TIMESTAMP),
          Map.entry(1184L, Simple.TIMESTAMPTZ),
          Map.entry(3802L, Simple.JSON));

  /** What the catalog has of a type: its base if it is a domain, its element, or its fields. */
  private record Entry(
      String name, String spelling, long base, long modifier, long element, List<Row> fields) {}

  private final Map<Long, Entry> entries = new HashMap<>();
  private final Function<String, List<Row>> catalog;
  private final LongNames names;

  TypeCatalog(Function<String, List<Row>> catalog, LongNames names) {
    this.catalog = catalog;
    this.names = names;
  }

  static SqlType nearest(SqlType stored) {
    return Wire.mapLeaves(
        stored,
        leaf -> leaf.equals(SMALLINT) ? Simple.INT : leaf.equals(REAL) ? Simple.DOUBLE : leaf);
  }

  static boolean isNumeric(long oid) {
    return oid == NUMERIC || oid == NUMERICS;
  }

  /** A column of a table or a result, by its name as the server has it. */
  Column column(String name, long oid, long modifier) {
    SqlType stored = stored(oid, modifier);
    return new Column(names.restore(name), nearest(stored), stored);
  }

  private SqlType stored(long oid, long modifier) {
    SqlType builtIn = BUILT_IN.get(oid);
    if (builtIn != null) {
      return builtIn;
    }
    if (oid == NUMERIC) {
      int precision = (int) (modifier - 4) >> 16;
      int scale = (int) (modifier - 4) & 0xffff;
      return modifier < 0 || scale > precision
          ? SqlType.Decimal.UNBOUNDED
          : new SqlType.Decimal(precision, scale);
    }
    Entry type = entry(oid);
    if (type.base() != 0) {
      return stored(type.base(), type.modifier());
    }
    if (type.element() != 0) {
      return array(type.element(), modifier);
    }
    return type.fields().isEmpty()
        ? new SqlType.Native(type.spelling())
        : new SqlType.RowOf(
            type.fields().stream()
                .map(field -> column(field.text(0), field.number(1), field.number(2)).asStored())
                .toList());
  }

  private SqlType array(long oid, long modifier) {
    SqlType element = stored(oid, modifier);
    if (element instanceof SqlType.RowOf row) {
      if (entry(oid).name().startsWith(CompositeTypes.ENTRY)) {
        return new SqlType.MapOf(row.fields().get(0).type(), row.fields().get(1).type());
      }
      if (entry(oid).name().startsWith(CompositeTypes.LIST)) {
        return new SqlType.ArrayOf(row.fields().get(0).type());
      }
    }
    // An array of a domain over an array has no wrapping, so it stays the server's own.
    return CompositeTypes.isArray(element)
        ? new SqlType.Native(entry(oid).spelling() + "[]")
        : new SqlType.ArrayOf(element);
  }

  private Entry entry(long oid) {
    Entry known = entries.get(oid);
    if (known == null) {
      List<Row> rows =
          catalog.apply(
              """
          SELECT attname, atttypid, atttypmod, typname, format_type(t.oid, -1), typbasetype, typtypmod,
            CASE WHEN typcategory = 'A' AND typname ~ '^_' THEN typelem END
          FROM pg_type t LEFT JOIN pg_attribute ON attrelid = typrelid AND attnum > 0 AND NOT attisdropped
          WHERE t.oid = %s ORDER BY attnum"""
                  .formatted(oid));
      Row type = rows.get(0);
      known =
          new Entry(
              type.text(3),
              type.text(4),
              type.number(5),
              type.number(6),
              type.number(7),
              type.isNull(0) ? List.of() : rows);
      entries.put(oid, known);
    }
    return known;
  }
}
