package dev.grainline.engine.internal;

import dev.grainline.engine.ParquetReader;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.nio.file.Path;
import java.util.List;

/** The queries by which a Parquet file is read a page at a time. */
public interface ParquetPages {
  /** The pages of a reader that has only the one query: it tells no sizes and no schema. */
  static ParquetPages of(ParquetReader reader) {
    return reader
        .scans()
        .<ParquetPages>map(scans -> scans)
        .orElse((file, columns, skipped, count) -> reader.selectParquet(file, skipped, count));
  }

  /** As {@link ParquetReader#selectParquet}, also where columns have names that the engine uses. */
  String selectParquet(Path file, List<Column> columns, long skipped, int count);

  /** A query of about how many characters each of those rows has. */
  default String weighParquet(Path file, List<Column> columns, long skipped, int count) {
    return "SELECT 1 FROM "
        + Sql.subquery(selectParquet(file, columns, skipped, count))
        + " AS page";
  }

  /** A query of a file's own columns, to be described. */
  default String selectParquet(Path file) {
    return selectParquet(file, List.of(), 0, 1);
  }

  /**
   * A query of the file's schema, depth first and without its root: how many children each element
   * has, and whether it is a decimal that the engine reads as a double.
   */
  default String selectParquetSchema(Path file) {
    return "SELECT 0, FALSE WHERE FALSE";
  }
}
