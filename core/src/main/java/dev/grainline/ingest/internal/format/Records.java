package dev.grainline.ingest.internal.format;

import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one file's rows, one after another, as untyped cells. */
public interface Records extends AutoCloseable {
  /**
   * One row.
   *
   * @param line where it starts; in a file without lines, its number
   * @param cells by position in {@link #columns}; there may be fewer
   * @param flaw what is wrong with the row as a whole
   */
  record Cursor(long line, List<@Nullable Object> cells, @Nullable BadValueException flaw) {}

  /** The columns met so far, each with the type that it has when none is declared. */
  List<Column> columns();

  /** All the file's columns. No row can be read afterwards. */
  default List<Column> scanColumns() {
    return columns();
  }

  /** Whether the file has a header, and its rows may yet show columns that it does not name. */
  default boolean mayGainColumns() {
    return false;
  }

  /** What separates the cells, in a delimited file. */
  default Optional<Character> delimiter() {
    return Optional.empty();
  }

  /** The form of a delimited file, if an engine's reader knows it. */
  default Optional<CsvForm> csvForm() {
    return Optional.empty();
  }

  /** The columns, with the types in which the engine reads them, if it is the one that does. */
  default List<Column> storedColumns() {
    return columns();
  }

  /** The next row, or null after the last. */
  @Nullable Cursor next();

  /** The row that was read last, as text. */
  String raw();

  /** How the file writes numbers in text. */
  NumberReader numbers();

  /** What was odd about the file, once it is read. */
  default List<String> warnings() {
    return List.of();
  }

  /** The {@link DataFile#hash} of what was read, once all of it is. */
  String hash();

  @Override
  void close();
}
