package dev.grainline.ingest.internal.format;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.ParquetReader;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, which the embedded engine reads a page at a time. */
final class ParquetRecords implements Records {
  private static final int CELLS_IN_PAGE = 500_000;

  private final DataFile file;
  private final Session session;
  private final ParquetReader reader;
  private final Path path;
  private String hash = "";
  private final List<Column> stored;
  private final List<Column> columns = new ArrayList<>();
  private Iterator<Row> page = Collections.emptyIterator();
  private boolean isLastPage;
  private long read;
  private Row last = Row.of();

  /** Opens {@code path}, which holds the file's contents unpacked. */
  ParquetRecords(DataFile file, Path path, Session session, ParquetReader reader, Headers headers) {
    this.file = file;
    this.path = path;
    this.session = session;
    this.reader = reader;
    this.stored = guarded(() -> session.describe(reader.selectParquet(path, 0, 1)));
    for (Column column : stored) {
      String name = headers.column(column.name());
      if (Column.find(columns, name).isPresent()) {
        throw file.failure(
            0,
            "two columns stand for \"" + name + "\"",
            "rename one of them, or take it out of the aliases");
      }
      columns.add(new Column(name, portable(column.type())));
    }
  }

  private static SqlType portable(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return new SqlType.ArrayOf(portable(array.element()));
    }
    if (type instanceof SqlType.MapOf map) {
      return new SqlType.MapOf(portable(map.key()), portable(map.value()));
    }
    if (type instanceof SqlType.RowOf row) {
      return new SqlType.RowOf(
          row.fields().stream()
              .map(field -> new Column(field.name(), portable(field.type())))
              .toList());
    }
    return type instanceof SqlType.Native ? SqlType.Simple.VARCHAR : type;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public @Nullable Cursor next() {
    if (!page.hasNext() && !isLastPage) {
      // Taken first: a file that is rewritten meanwhile then counts as changed.
      hash = read == 0 ? file.hash() : hash;
      int count = Math.max(1, CELLS_IN_PAGE / stored.size());
      List<Row> rows = guarded(() -> session.query(exact(reader.selectParquet(path, read, count))));
      isLastPage = rows.size() < count;
      page = rows.iterator();
    }
    if (!page.hasNext()) {
      return null;
    }
    last = page.next();
    @Nullable Object[] cells = new Object[stored.size()];
    for (int at = 0; at < cells.length; at++) {
      Object value = last.get(at);
      boolean isNested = value instanceof List || value instanceof Map || value instanceof Row;
      cells[at] = isNested ? JsonValues.of(value, stored.get(at).type()) : value;
    }
    return new Cursor(++read, Arrays.asList(cells), null);
  }

  /** A 32-bit float is imported as the double of the same value, not as that of its digits. */
  private String exact(String select) {
    List<String> items = new ArrayList<>();
    for (Column column : stored) {
      boolean hasFloat = !column.isPlain() && column.type().toString().contains("double");
      items.add(hasFloat ? session.dialect().cast(column.sql(), column.type()) : column.sql());
    }
    return stored.stream().allMatch(Column::isPlain)
        ? select
        : Sql.select(items, Sql.subquery(select) + " AS page");
  }

  private <T> T guarded(Supplier<T> query) {
    try {
      return query.get();
    } catch (EngineException e) {
      throw file.failure(
          0, "this cannot be read as Parquet: " + e.getMessage(), "check that the file is whole");
    }
  }

  @Override
  public String raw() {
    return JsonValues.of(last, new SqlType.RowOf(stored)).toString();
  }

  @Override
  public NumberReader numbers() {
    return NumberReader.PLAIN;
  }

  @Override
  public String hash() {
    return hash;
  }

  @Override
  public void close() {
    page = Collections.emptyIterator();
  }
}
