package dev.grainline.jdbc;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes stand-ins for nested values that every engine sorts and compares alike. They hold no map,
 * and no NULL, on which engines disagree: a member is a pair of whether it is NULL, and its value
 * or a blank. So NULL members equal each other, and come last.
 */
public record Comparables(Dialect dialect, Primitives primitives) {
  /** See {@link Dialect#comparable}. */
  public String of(String value, SqlType type) {
    return of(value, type, 0);
  }

  private String of(String value, SqlType type, int depth) {
    String item = "__compared" + depth;
    if (type instanceof SqlType.ArrayOf array) {
      return dialect.transform(value, item, primitives.tuple(member(item, array.element(), depth)));
    }
    if (type instanceof SqlType.MapOf map) {
      return dialect.transform(
          primitives.entries(value, map),
          item,
          primitives.tuple(
              of(dialect.field(item, "key"), map.key(), depth + 1)
                  + ", "
                  + member(dialect.field(item, "value"), map.value(), depth)));
    }
    if (type instanceof SqlType.RowOf row) {
      return "CASE WHEN (%s) IS NOT NULL THEN %s END".formatted(value, fields(value, row, depth));
    }
    if (type == Simple.JSON) {
      return primitives.jsonIdentity(value);
    }
    return type instanceof SqlType.Native && depth > 0 ? dialect.text(value, type) : value;
  }

  private String fields(String value, SqlType.RowOf row, int depth) {
    return primitives.tuple(
        IntStream.range(0, row.fields().size())
            .mapToObj(
                i -> member(primitives.field(value, row, i), row.fields().get(i).type(), depth))
            .collect(joining(", ")));
  }

  private String member(String value, SqlType type, int depth) {
    String present = "coalesce(" + of(value, type, depth + 1) + ", " + blank(type) + ")";
    return "(" + value + ") IS NULL, " + present;
  }

  private String blank(SqlType type) {
    if (type instanceof SqlType.RowOf row) {
      return primitives.tuple(
          row.fields().stream()
              .map(field -> "TRUE, " + blank(field.type()))
              .collect(joining(", ")));
    }
    if (Wire.isNested(type)) {
      return dialect.array(List.of());
    }
    if (type.isTemporal()) {
      return dialect.cast(Sql.date(LocalDate.EPOCH), type);
    }
    return type.isNumeric() || type == Simple.BOOLEAN ? dialect.cast("0", type) : "''";
  }
}
