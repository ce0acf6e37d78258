package dev.grainline.ingest.internal.bulk;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.ParquetReader;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has the target's engine read a source's plain files straight into a table. */
public final class BulkLoader {
  /** A smaller file is read sooner than a statement is planned. */
  private static final long FEWEST_BYTES = 16 << 10;

  /** Parquet, and packed text, may hold any number of rows in a few bytes. */
  private static final long FEWEST_PACKED_BYTES = 2 << 10;

  private final Session session;
  private final RecordReaders reading;
  private final PlainFiles plain;

  /** What is known of a file once its rows are in the table. */
  public record Loaded(String hash, List<String> warnings) {}

  private BulkLoader(Session session, RecordReaders reading, PlainFiles plain) {
    this.session = session;
    this.reading = reading;
    this.plain = plain;
  }

  /** A loader, if the target's engine can read this machine's files. */
  public static Optional<BulkLoader> of(
      Ingest ingest, Source source, RecordReaders reading, Session session) {
    // The engine does not tell on which line a row stands.
    if (SourceKeys.isStamped(source)
        || !ingest.targetIsEmbedded()
        || !(ingest.embedded() instanceof ParquetReader reader)
        || !ingest.embedded().dialect().equals(session.dialect())) {
      return Optional.empty();
    }
    return reader
        .scans()
        .map(scans -> new PlainFiles(source, reading, scans, session.dialect(), ingest.zone()))
        .map(files -> new BulkLoader(session, reading, files));
  }

  public static boolean isWorthTrying(DataFile file) {
    boolean isDense = file.isPacked() || file.format() == DataFile.Format.PARQUET;
    return file.format() != DataFile.Format.WORKBOOK
        && file.size() >= (isDense ? FEWEST_PACKED_BYTES : FEWEST_BYTES);
  }

  /** A file's columns, where proving it plain finds them sooner than reading it would. */
  public Optional<List<Column>> columns(DataFile file) {
    return isWorthTrying(file) ? plain.jsonColumns(file) : Optional.empty();
  }

  /**
   * Appends all of a file's rows to a table, or none if the file is not plain.
   *
   * @param fromPath by position, the text of what the file's path gives a column
   */
  public Optional<Loaded> load(
      DataFile file,
      long id,
      List<Column> columns,
      Optional<Column> time,
      List<@Nullable String> fromPath,
      TableName table) {
    Map<String, SqlType> types = new HashMap<>();
    columns.forEach(column -> types.put(column.name(), column.type()));
    PlainFile found = plain.of(file, types).orElse(null);
    if (found == null || reading.timeFromPath().filter(found.values()::containsKey).isPresent()) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>(List.of(ImportTable.FILE.name()));
    List<String> items = new ArrayList<>(List.of(Long.toString(id)));
    for (int at = 0; at < columns.size(); at++) {
      Column column = columns.get(at);
      String value = found.values().get(column.name());
      String text = fromPath.get(at);
      if (text != null) {
        if (!(column.type() instanceof SqlType.Simple
            || column.type() instanceof SqlType.Decimal)) {
          return Optional.empty();
        }
        String constant = session.dialect().cast(Sql.text(text), column.type());
        value = value == null ? constant : "coalesce(" + value + ", " + constant + ")";
      } else if (time.equals(Optional.of(column))) {
        if (value == null) {
          return Optional.empty();
        }
        value = plain.required(value, Sql.group(value) + " IS NOT NULL");
      }
      if (value != null) {
        names.add(column.name());
        items.add(value);
      }
    }
    long count;
    try {
      count =
          session.execute(
              "INSERT INTO %s (%s)\n%s"
                  .formatted(
                      table.sql(), Sql.quoteAll(names), Sql.select(items, found.relation())));
    } catch (EngineException refused) {
      // The row reader says what is wrong, and where. A fault of the engine's own comes again.
      return Optional.empty();
    }
    if (count != found.rows().orElse(count)) {
      session.execute(
          "DELETE FROM " + table.sql() + Sql.where(ImportTable.FILE.sql() + " = " + id));
      return Optional.empty();
    }
    return Optional.of(new Loaded(found.hash(), found.warnings()));
  }
}
