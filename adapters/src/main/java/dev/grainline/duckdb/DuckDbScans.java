package dev.grainline.duckdb;

import dev.grainline.engine.internal.FileScans;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** DuckDB's own readers of files. */
enum DuckDbScans implements FileScans {
  INSTANCE;

  @Override
  public String selectParquet(Path file, List<Column> columns, long skipped, int count) {
    return ParquetSql.page(file, "*", columns, skipped, count);
  }

  @Override
  public String selectParquet(Path file) {
    return "SELECT * FROM " + ParquetSql.whole(file);
  }

  @Override
  public String weighParquet(Path file, List<Column> columns, long skipped, int count) {
    return ParquetSql.page(file, ParquetSql.weight(columns), columns, skipped, count);
  }

  @Override
  public String selectParquetSchema(Path file) {
    return ParquetSql.schema(file);
  }

  @Override
  public String scanParquet(Path file, int width) {
    return TextScans.renamed(ParquetSql.whole(file), width);
  }

  @Override
  public Optional<String> castsExactly(String value, SqlType from, SqlType to) {
    return ParquetSql.castsExactly(value, from, to);
  }

  @Override
  public String scanDelimited(Path file, boolean isPacked, Delimited form, List<SqlType> types) {
    return TextScans.delimited(file, isPacked, form, types);
  }

  @Override
  public String scanJson(Path file, boolean isPacked, boolean isArray, List<Column> keys) {
    return TextScans.json(file, isPacked, isArray, keys);
  }
}
