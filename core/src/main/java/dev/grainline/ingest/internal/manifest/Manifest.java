package dev.grainline.ingest.internal.manifest;

import com.google.gson.JsonParser;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Erased;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.model.Places;
import dev.grainline.model.Source;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What has been imported and checked, for all sources: one table, read once. Entries are appended,
 * and an id's greatest version counts.
 */
public final class Manifest {
  public static final String TABLE = "imports";

  private static final int SLACK = 200;
  private static final List<Column> COLUMNS =
      List.of(
          new Column("source", Simple.VARCHAR),
          new Column("version", Simple.BIGINT),
          new Column("id", Simple.BIGINT),
          new Column("state", Simple.VARCHAR),
          new Column("is_unsure", Simple.BOOLEAN),
          new Column("declaration", Simple.VARCHAR),
          new Column("file", Simple.VARCHAR),
          new Column("stamp", Simple.VARCHAR),
          new Column("modified", Simple.BIGINT),
          new Column("hash", Simple.VARCHAR),
          new Column("columns", Simple.VARCHAR),
          new Column("rejected", Simple.BIGINT),
          new Column("earliest", Simple.TIMESTAMP),
          new Column("latest", Simple.TIMESTAMP));

  /**
   * One source's part of the manifest.
   *
   * @param entries by id, without those that are deleted
   * @param rows how many rows hold them
   */
  public record Page(SortedMap<Long, ManifestEntry> entries, long version, long lastId, int rows) {
    public Optional<ManifestEntry> source() {
      return Optional.ofNullable(entries.get(ManifestEntry.SOURCE));
    }

    public List<ManifestEntry> files() {
      return entries.values().stream().filter(entry -> entry.id() != ManifestEntry.SOURCE).toList();
    }
  }

  private final TableName table;
  private final Map<String, Page> pages = new HashMap<>();
  private final Set<String> written = new HashSet<>();
  private final Set<String> tables = new HashSet<>();
  private boolean isLoaded;
  private boolean isListed;
  private @Nullable Erased erased;
  private final Places places;

  public Manifest(Places places) {
    this.places = places;
    this.table = places.internal(TABLE);
  }

  public synchronized Page page(Session session, Source source) {
    load(session);
    if (written.contains(source.name())
        && (tables.contains(table.name()) || session.exists(table))) {
      pages.remove(source.name());
      read(session, "source = " + Sql.text(source.name()));
      written.remove(source.name());
    }
    return pages.getOrDefault(source.name(), new Page(new TreeMap<>(), 0, 0, 0));
  }

  /** Has a source's page read again. */
  public synchronized void forget(String source) {
    written.add(source);
  }

  /** The entities that no source may bring back. */
  public synchronized Erased erased(Session session) {
    if (erased == null) {
      erased = new Erased(places, session, name -> has(session, name));
    }
    return erased;
  }

  /** Whether one of Grainline's own tables exists. */
  public synchronized boolean has(Session session, TableName internal) {
    if (!isListed) {
      session
          .tables(table.schema())
          .forEach(each -> tables.add(each.name().toLowerCase(Locale.ROOT)));
      isListed = true;
    }
    String name = internal.name().toLowerCase(Locale.ROOT);
    if (!tables.contains(name) && session.columns(internal).isPresent()) {
      tables.add(name);
    }
    return tables.contains(name);
  }

  /**
   * Creates the table. Sources that are refreshed side by side cannot each do so in a publication.
   */
  public synchronized void prepare(Session session) {
    load(session);
    if (!tables.contains(table.name())) {
      session.create(table, COLUMNS, Layout.PLAIN);
      tables.add(table.name());
    }
  }

  /** Appends entries that are about to change, each marked as unsure. */
  public synchronized void intend(
      Session session, Source source, Page before, List<ManifestEntry> entries) {
    append(
        session,
        source,
        before.version() + 1,
        entries.stream().map(entry -> entry.unsure(true)).toList());
  }

  /** Appends entries as they now are, and now and then drops those that no longer count. */
  public synchronized void settle(
      Session session, Source source, Page before, List<ManifestEntry> entries) {
    long version = before.version() + 2;
    if (before.rows() <= 3 * before.entries().size() + SLACK) {
      append(session, source, version, entries);
      return;
    }
    Map<Long, ManifestEntry> all = new TreeMap<>(before.entries());
    entries.forEach(entry -> all.put(entry.id(), entry));
    append(session, source, version, List.copyOf(all.values()));
    session.execute(
        "DELETE FROM %s WHERE source = %s AND version < %s"
            .formatted(table.sql(), Sql.text(source.name()), version));
  }

  private void append(Session session, Source source, long version, List<ManifestEntry> entries) {
    prepare(session);
    written.add(source.name());
    // A long list is not appended atomically: the source's own entry doubts first and vouches last.
    Comparator<ManifestEntry> order =
        Comparator.comparingInt(
            entry -> entry.id() != ManifestEntry.SOURCE ? 0 : entry.isUnsure() ? -1 : 1);
    session.load(
        table,
        COLUMNS,
        entries.stream().sorted(order).map(entry -> row(source, version, entry)).iterator());
  }

  private void load(Session session) {
    if (!isLoaded) {
      if (session.columns(table).isPresent()) {
        tables.add(table.name());
        read(session, "TRUE");
      }
      isLoaded = true;
    }
  }

  private void read(Session session, String condition) {
    Map<String, List<Row>> bySource = new HashMap<>();
    session.stream(
        Sql.select(COLUMNS.stream().map(Column::sql).toList(), table.sql()) + Sql.where(condition),
        header -> {},
        row -> bySource.computeIfAbsent(row.text(0), unused -> new ArrayList<>()).add(row));
    Map<String, List<Column>> parsed = new HashMap<>();
    bySource.forEach(
        (source, rows) -> {
          rows.sort(Comparator.comparingLong(row -> row.number(1)));
          TreeMap<Long, ManifestEntry> entries = new TreeMap<>();
          rows.forEach(row -> entries.put(row.number(2), entry(row, parsed)));
          long lastId = entries.lastKey();
          entries
              .values()
              .removeIf(entry -> entry.state() == ManifestEntry.State.DELETED && !entry.isUnsure());
          pages.put(
              source, new Page(entries, rows.get(rows.size() - 1).number(1), lastId, rows.size()));
        });
  }

  private static Row row(Source source, long version, ManifestEntry entry) {
    return Row.of(
        source.name(),
        version,
        entry.id(),
        entry.state().name().toLowerCase(Locale.ROOT),
        entry.isUnsure(),
        entry.declaration(),
        entry.name(),
        entry.seen().stamp(),
        entry.seen().modified(),
        entry.seen().hash(),
        ColumnsJson.write(entry.contents().columns()).toString(),
        entry.contents().rejected(),
        entry.contents().earliest().orElse(null),
        entry.contents().latest().orElse(null));
  }

  private static ManifestEntry entry(Row row, Map<String, List<Column>> parsed) {
    return new ManifestEntry(
        row.number(2),
        ManifestEntry.State.valueOf(row.text(3).toUpperCase(Locale.ROOT)),
        Boolean.parseBoolean(row.text(4)),
        row.text(5),
        new ManifestEntry.Seen(row.text(6), row.text(7), row.number(8), row.text(9)),
        new ManifestEntry.Contents(
            parsed.computeIfAbsent(
                row.text(10), json -> ColumnsJson.read(JsonParser.parseString(json))),
            row.number(11),
            TimeBuckets.time(row, 12),
            TimeBuckets.time(row, 13)));
  }
}
