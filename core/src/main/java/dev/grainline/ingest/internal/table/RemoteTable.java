package dev.grainline.ingest.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.ingest.internal.value.TimeReader;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.spi.Connector;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.internal.ZoneClock;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or query of another database. The rows of some times are fetched into a scratch table of
 * the target, which then stands in for it.
 */
final class RemoteTable implements LiveTable {
  /** A row's time as a number that no zone's rules move; the greatest where it has none. */
  static final Column POSITION = new Column("__position", SqlType.Simple.BIGINT);

  private final Ingest ingest;
  private final Source source;
  private final Session session;
  private final Connection connection;
  private final Connector.Relation relation;
  private final List<Column> columns;
  private final int time;
  private final Map<Integer, HashedKeys> erased;
  private final CellConverter[] cells;
  private @Nullable TableName scratch;

  private RemoteTable(
      Ingest ingest,
      Manifest manifest,
      Source source,
      Session session,
      Connection connection,
      Connector.Relation relation) {
    this.ingest = ingest;
    this.source = source;
    this.session = session;
    this.connection = connection;
    this.relation = relation;
    this.columns = named(source, relation.columns());
    this.time = SourceColumns.time(source, columns).map(columns::indexOf).orElse(-1);
    Map<String, String> entities = EntityKeys.declared(source);
    this.erased =
        entities.isEmpty() ? Map.of() : manifest.erased(session).within(columns, entities);
    this.cells =
        columns.stream()
            .map(
                column ->
                    new CellConverter(
                        column.type(),
                        NumberReader.PLAIN,
                        new TimeReader(
                            source.column(column.name()).flatMap(c -> c.find(SourceKeys.FORMAT)),
                            ingest.zone())))
            .toArray(CellConverter[]::new);
  }

  /** Connects, and learns the columns. */
  static RemoteTable open(Ingest ingest, Manifest manifest, Source source, Session session) {
    Connection connection = ingest.connections().of(source);
    Connector connector = (Connector) connection.type();
    Settings settings = connection.settings().get();
    Optional<String> query = source.settings().find(SourceKeys.QUERY);
    Connector.Relation relation;
    try {
      relation =
          query.isPresent()
              ? connector.query(settings, ingest.projectDirectory(), query.get())
              : connector.table(
                  settings, ingest.projectDirectory(), source.settings().get(SourceKeys.TABLE));
    } catch (IOException e) {
      throw unreadable(source, connection, e);
    }
    try {
      return new RemoteTable(ingest, manifest, source, session, connection, relation);
    } catch (RuntimeException e) {
      relation.close();
      throw e;
    }
  }

  private static GrainlineException unreadable(
      Source source, Connection connection, IOException e) {
    return connection.failure(
        source.path() + ": " + SourceKeys.describe(source) + " cannot be read", e);
  }

  private static List<Column> named(Source source, List<Column> own) {
    List<Column> columns = UserTable.named(source, own);
    Set<String> seen = new HashSet<>(Set.of(POSITION.name()));
    for (Column column : columns) {
      if (!seen.add(column.name().toLowerCase(Locale.ROOT))) {
        throw GrainlineException.failed(
            source.settings().at(SourceKeys.CONNECTION),
            "the name \"" + column.name() + "\" is taken twice in " + SourceKeys.describe(source),
            "write a query: that gives each column a name of its own");
      }
    }
    return columns;
  }

  @Override
  public String identity() {
    Settings settings = source.settings();
    return Hashes.of(
        List.of(
                ((Connector) connection.type()).address(connection.settings().get()),
                settings.find(SourceKeys.TABLE),
                settings.find(SourceKeys.QUERY).map(String::strip))
            .toString());
  }

  List<Column> columns() {
    return columns;
  }

  @Override
  public String declaration() {
    List<String> readings =
        source.columns().stream()
            .filter(c -> c.value().has(SourceKeys.FORMAT) || c.value().has(SourceKeys.ALIASES))
            .map(
                c ->
                    c.name()
                        + c.value().find(SourceKeys.FORMAT)
                        + c.value().get(SourceKeys.ALIASES))
            .sorted()
            .toList();
    return Hashes.of(
        List.of(
                identity(),
                SourceKeys.time(source),
                SourceKeys.isReplayable(source),
                ingest.zone(),
                columns,
                readings)
            .toString());
  }

  /** The columns of the scratch table. */
  List<Column> stored() {
    return Stream.concat(columns.stream(), Stream.of(POSITION)).toList();
  }

  TableName scratch() {
    scratch = scratch == null ? session.scratch(stored()) : scratch;
    return scratch;
  }

  @Override
  public UserTable table() {
    return new UserTable(
        Sql.subquery(Sql.select(columns.stream().map(Column::sql).toList(), scratch().sql())),
        columns,
        time < 0
            ? Optional.empty()
            : Optional.of(new TimeBuckets(columns.get(time), session.dialect(), ingest.zone())));
  }

  @Override
  public void fetch(Interval times) {
    fetch(IntervalSet.of(times));
  }

  @Override
  public void discard() {
    session.drop(scratch());
  }

  /**
   * Fetches the rows at some times, less those of erased entities, and tells how many there are.
   * Times without an end include the rows that have no time.
   */
  long fetch(IntervalSet times) {
    List<Positions> wanted = positions(times);
    long[] count = {0};
    try {
      relation.start(ranges(times));
    } catch (IOException e) {
      throw unreadable(source, connection, e);
    }
    session.load(
        scratch(),
        stored(),
        Stream.iterate(next(wanted), Objects::nonNull, unused -> next(wanted))
            .map(
                row -> {
                  count[0]++;
                  return requireNonNull(row);
                })
            .iterator());
    return count[0];
  }

  private @Nullable Row next(List<Positions> wanted) {
    try {
      for (Row given = relation.next(); given != null; given = relation.next()) {
        @Nullable Object[] values = new Object[columns.size() + 1];
        long position = position(time < 0 ? null : read(given, time));
        if (wanted.stream().anyMatch(range -> range.has(position))
            && erased.entrySet().stream().noneMatch(isOf(given))) {
          for (int at = 0; at < columns.size(); at++) {
            values[at] = read(given, at);
          }
          values[columns.size()] = position;
          return Row.of(values);
        }
      }
      return null;
    } catch (IOException e) {
      throw unreadable(source, connection, e);
    }
  }

  private Predicate<Map.Entry<Integer, HashedKeys>> isOf(Row given) {
    return keys -> keys.getValue().has(read(given, keys.getKey()));
  }

  private @Nullable Object read(Row given, int at) {
    try {
      return cells[at].read(given.get(at));
    } catch (BadValueException misfit) {
      String value =
          given.text(at).replaceFirst("(?s)(.{200}).+", "$1...").replaceAll("\\p{Cc}", "?");
      throw GrainlineException.failed(
          "%s: column \"%s\" of %s: \"%s\" %s\n  %s\n  a query: can also convert it, or leave it out"
              .formatted(
                  source.path(),
                  columns.get(at).name(),
                  SourceKeys.describe(source),
                  value,
                  misfit.reason(),
                  misfit.fix()));
    }
  }

  /** What to ask the database for. A time that it keeps as text or a number cannot be asked for. */
  private List<Connector.Range> ranges(IntervalSet times) {
    if (time < 0 || times.equals(IntervalSet.ALL)) {
      return List.of();
    }
    Column own = relation.columns().get(time);
    if (!own.type().isTemporal()) {
      return List.of();
    }
    // A day more on each side covers whatever a conversion to the declared type moves.
    int margin = own.type().equals(columns.get(time).type()) ? 0 : 1;
    return times.intervals().stream()
        .map(
            range ->
                new Connector.Range(
                    own.name(),
                    Optional.of(range)
                        .filter(Interval::hasStart)
                        .map(each -> first(each.start().minusDays(margin), own.type())),
                    Optional.of(range)
                        .filter(Interval::hasEnd)
                        .map(each -> first(each.end().plusDays(margin), own.type()))))
        .toList();
  }

  /** The first value of a type at or after a wall-clock time. */
  private Temporal first(LocalDateTime wall, SqlType type) {
    if (type == SqlType.Simple.DATE) {
      return wall.minusNanos(1).toLocalDate().plusDays(1);
    }
    return type == SqlType.Simple.TIMESTAMP
        ? wall
        : ZoneClock.of(ingest.zone()).first(wall).atOffset(ZoneOffset.UTC);
  }

  private record Positions(long first, long last) {
    boolean has(long position) {
      return first <= position && position <= last;
    }
  }

  private List<Positions> positions(IntervalSet times) {
    SqlType type = time < 0 ? SqlType.Simple.TIMESTAMP : columns.get(time).type();
    return times.intervals().stream()
        .map(
            range ->
                new Positions(
                    range.hasStart() ? position(first(range.start(), type)) : -Long.MAX_VALUE,
                    range.hasEnd() ? position(first(range.end(), type)) - 1 : Long.MAX_VALUE))
        .toList();
  }

  /** A condition on {@link #POSITION} that holds for just the rows that {@link #fetch} takes. */
  String within(IntervalSet times) {
    return positions(times).stream()
        .map(range -> POSITION.sql() + " BETWEEN " + range.first() + " AND " + range.last())
        .collect(joining(" OR ", "(", ")"));
  }

  private static long position(@Nullable Object time) {
    if (time == null) {
      return Long.MAX_VALUE;
    }
    Instant instant =
        time instanceof OffsetDateTime zoned
            ? zoned.toInstant()
            : Row.of(time).time(0).toInstant(ZoneOffset.UTC);
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000;
  }

  @Override
  public void close() {
    relation.close();
  }
}
