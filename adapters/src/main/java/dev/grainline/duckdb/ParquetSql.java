package dev.grainline.duckdb;

import dev.grainline.sql.Sql;
import java.nio.file.Path;

/** Queries of Parquet files. */
final class ParquetSql {
  private ParquetSql() {}

  /** A filter on the row's number passes over whole row groups, which OFFSET would read. */
  static String page(Path file, long skipped, int count) {
    String literal = Sql.text(file.toString().replaceAll("[\\[*?]", "[$0]"));
    return """
        SELECT * EXCLUDE (file_row_number)
        FROM read_parquet(%s, file_row_number = true, hive_partitioning = false)
        WHERE file_row_number >= %s AND file_row_number < %s
        ORDER BY file_row_number"""
        .formatted(literal, skipped, skipped + count);
  }
}
