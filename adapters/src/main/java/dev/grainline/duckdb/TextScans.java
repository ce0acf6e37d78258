package dev.grainline.duckdb;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.internal.FileScans;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Scans of CSV and JSON files, in which DuckDB is left nothing to detect. */
final class TextScans {
  private TextScans() {}

  /** A path that is no pattern. */
  static String literal(Path file) {
    return Sql.text(file.toAbsolutePath().toString().replaceAll("[\\[*?]", "[$0]"));
  }

  static String delimited(
      Path file, boolean isPacked, FileScans.Delimited form, List<SqlType> types) {
    String quote = Sql.text(form.quote().map(String::valueOf).orElse(""));
    List<Column> columns =
        IntStream.range(0, types.size())
            .mapToObj(at -> new Column(FileScans.cell(at), types.get(at)))
            .toList();
    return """
        read_csv(%s, delim = %s, quote = %s, escape = %s, comment = '', new_line = '%s', skip = %s,
          header = %s, decimal_separator = '%s', nullstr = [%s], allow_quoted_nulls = true,
          strict_mode = true, null_padding = false) AS scanned"""
        .formatted(
            arguments(file, isPacked, columns),
            Sql.text(String.valueOf(form.delimiter())),
            quote,
            quote,
            form.endsLinesInCrLf() ? "\\r\\n" : "\\n",
            form.skipped(),
            form.hasHeader(),
            form.decimal(),
            Stream.concat(Stream.of(""), form.nulls().stream())
                .map(Sql::text)
                .collect(joining(", ")));
  }

  static String json(Path file, boolean isPacked, boolean isArray, List<Column> keys) {
    return renamed(
        "read_json(%s, format = '%s', records = true)"
            .formatted(arguments(file, isPacked, keys), isArray ? "array" : "newline_delimited"),
        keys.size());
  }

  static String renamed(String relation, int width) {
    return IntStream.range(0, width)
        .mapToObj(FileScans::cell)
        .collect(joining(", ", relation + " AS scanned (", ")"));
  }

  private static String arguments(Path file, boolean isPacked, List<Column> columns) {
    return "%s, compression = '%s', hive_partitioning = false, auto_detect = false, columns = {%s}"
        .formatted(
            literal(file),
            isPacked ? "gzip" : "uncompressed",
            columns.stream()
                .map(
                    c ->
                        Sql.text(c.name()) + ": " + Sql.text(DuckDbDialect.INSTANCE.type(c.type())))
                .collect(joining(", ")));
  }
}
