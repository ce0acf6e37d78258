package dev.grainline.engine.internal;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The queries by which an embedded engine reads whole files itself. A scan is a relation, whose
 * columns are named by {@link #cell}. It fails on bytes that are not UTF-8, on a date that does not
 * exist, and on a number beyond its type.
 */
public interface FileScans extends ParquetPages {
  /**
   * Delimited text in which every row has every cell, and a quote inside quotes is written twice.
   *
   * @param skipped the lines above the header, or above the first row if there is none
   * @param nulls the cells that stand for NULL, besides the empty one
   */
  record Delimited(
      char delimiter,
      Optional<Character> quote,
      char decimal,
      boolean endsLinesInCrLf,
      long skipped,
      boolean hasHeader,
      List<String> nulls) {}

  /** The name of a scan's column, by its position. */
  static String cell(int at) {
    return "c" + at;
  }

  String scanDelimited(Path file, boolean isPacked, Delimited form, List<SqlType> types);

  /** A scan of objects, one a line or in one array; the columns are named as their keys are. */
  String scanJson(Path file, boolean isPacked, boolean isArray, List<Column> keys);

  String scanParquet(Path file, int width);

  /**
   * A condition that is true only if a cast of a value that is not NULL gives what the row reader
   * would; nothing if there is none for these types.
   *
   * @param from as the engine reads it from Parquet
   */
  Optional<String> castsExactly(String value, SqlType from, SqlType to);
}
