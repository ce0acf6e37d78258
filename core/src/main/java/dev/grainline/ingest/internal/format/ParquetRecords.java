package dev.grainline.ingest.internal.format;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.ParquetPages;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, which the embedded engine reads a page at a time. */
final class ParquetRecords implements Records {
  private static final int CELLS_IN_PAGE = 100_000;
  private static final long CHARACTERS_IN_PAGE = 2 << 20;

  private final DataFile file;
  private final Session session;
  private final ParquetPages reader;
  private final Path path;
  private String hash = "";
  private final List<Column> stored;
  private final List<Column> columns = new ArrayList<>();
  private Iterator<Row> page = Collections.emptyIterator();
  private final List<ParquetCells> cells = new ArrayList<>();
  private final Deque<Integer> pageSizes = new ArrayDeque<>();
  private boolean isWeighed;
  private long read;
  private Row last = Row.of();

  /** Opens {@code path}, which holds the file's contents unpacked. */
  ParquetRecords(DataFile file, Path path, Session session, ParquetPages reader, Headers headers) {
    this.file = file;
    this.path = path;
    this.session = session;
    this.reader = reader;
    this.stored = guarded(() -> session.describe(reader.selectParquet(path)));
    Set<String> taken = new HashSet<>();
    for (Column column : stored) {
      String name = headers.column(column.name());
      if (!taken.add(name)) {
        throw file.failure(
            0,
            "two columns stand for \"" + name + "\"",
            "rename one of them, or take it out of the aliases");
      }
      columns.add(new Column(name, portable(column.type())));
      cells.add(new ParquetCells(column, headers.type(name).isPresent()));
    }
    if (stored.stream().anyMatch(column -> hasDouble(column.type()))) {
      refuseWideDecimals(headers);
    }
  }

  private static boolean hasDouble(SqlType type) {
    return type.toString().contains("double");
  }

  /**
   * The engine reads a decimal of more than 38 digits as a double, which only the user may allow.
   */
  private void refuseWideDecimals(Headers headers) {
    Iterator<Row> schema =
        guarded(() -> session.query(reader.selectParquetSchema(path))).iterator();
    for (Column column : columns) {
      boolean isWide = false;
      for (long left = 1; left > 0 && schema.hasNext(); left--) {
        Row element = schema.next();
        left += element.number(0);
        isWide |= Objects.equals(element.get(1), true);
      }
      if (isWide && !headers.type(column.name()).equals(Optional.of(column.type()))) {
        throw file.failure(
            0,
            "column \"%s\" has decimals of more than 38 digits, which cannot be read exactly"
                .formatted(column.name()),
            "export it as text or with at most 38 digits; or declare it as %s, to have it rounded"
                .formatted(column.type()));
      }
    }
  }

  @Override
  public List<Column> storedColumns() {
    return IntStream.range(0, stored.size())
        .mapToObj(at -> stored.get(at).named(columns.get(at).name()))
        .toList();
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
    if (!page.hasNext()) {
      hash = hash.isEmpty() ? file.hash() : hash;
      if (pageSizes.isEmpty() && !isWeighed) {
        weigh();
      }
      Integer count = pageSizes.poll();
      if (count != null) {
        page =
            guarded(() -> session.query(reader.selectParquet(path, stored, read, count)))
                .iterator();
      }
    }
    if (!page.hasNext()) {
      return null;
    }
    last = page.next();
    @Nullable Object[] values = new Object[stored.size()];
    BadValueException flaw = null;
    for (int at = 0; at < values.length; at++) {
      try {
        values[at] = cells.get(at).cell(last.get(at));
      } catch (BadValueException misfit) {
        flaw = flaw == null ? misfit : flaw;
      }
    }
    return new Cursor(++read, Arrays.asList(values), flaw);
  }

  /** Divides the next rows into pages that have a bounded size, however long their values are. */
  private void weigh() {
    int most = Math.max(1, CELLS_IN_PAGE / stored.size());
    List<Row> rows =
        guarded(() -> session.query(reader.weighParquet(path, stored, read, CELLS_IN_PAGE)));
    isWeighed = rows.size() < CELLS_IN_PAGE;
    int count = 0;
    long characters = 0;
    for (Row row : rows) {
      characters += row.number(0);
      if (++count == most || characters >= CHARACTERS_IN_PAGE) {
        pageSizes.add(count);
        count = 0;
        characters = 0;
      }
    }
    if (count > 0) {
      pageSizes.add(count);
    }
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
