package dev.grainline.jdbc;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;

/** A dialect that makes the expressions which must agree across engines from its primitives. */
public interface PortableDialect extends Dialect {
  Primitives primitives();

  @Override
  default String castExactly(String value, SqlType from, SqlType to, String complaint) {
    return new ExactCast(this, primitives(), complaint).cast(value, from, to);
  }

  @Override
  default String require(String holds, String message) {
    return "CASE WHEN %s THEN TRUE ELSE %s END"
        .formatted(holds, primitives().fail("coalesce(" + message + ", 'NULL')"));
  }

  @Override
  default String text(String value, SqlType type) {
    return new ValueText(this, primitives()).text(value, type);
  }

  @Override
  default String digest(List<Column> columns) {
    return new ValueText(this, primitives()).digest(columns);
  }

  @Override
  default String digestOfValues(List<Column> columns) {
    return new ValueText(this, primitives()).digestOfValues(columns);
  }

  @Override
  default String comparable(String value, SqlType type) {
    return new Comparables(this, primitives()).of(value, type);
  }
}
