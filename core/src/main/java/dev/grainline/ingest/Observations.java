package dev.grainline.ingest;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.internal.table.BatchWriter;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** What an untimed input held, period by period. It cannot be had again, so none of it is lost. */
public final class Observations {
  /**
   * The size and start of the partition that a row was recorded for: {@code day 2024-01-31T00:00}.
   */
  private static final Column PERIOD = new Column("__period", SqlType.Simple.VARCHAR);

  private Observations() {}

  /**
   * Stores a relation's rows as the observation of a partition, with its {@code ds}. If they differ
   * from that partition's earlier observation, {@code changing} runs before they replace it.
   */
  public static void record(
      Session session,
      TableName table,
      String relation,
      Interval partition,
      PartitionSize size,
      ZoneId zone,
      Runnable changing) {
    Dialect dialect = session.dialect();
    Period period = new Period(size, new Calendar(size, zone).ds(partition.start()));
    List<Column> given = new ArrayList<>(session.describe("SELECT * FROM " + relation + " AS t"));
    given.removeIf(column -> column.isNamed(TimeSql.DS));
    List<String> items = new ArrayList<>(given.stream().map(Column::sql).toList());
    items.add(new TimeSql(dialect, zone).ds(partition.start(), size) + " AS ds");
    items.add(BatchWriter.named(dialect.cast(period.literal(), PERIOD.type()), PERIOD));
    given.addAll(List.of(TimeSql.dsColumn(size), PERIOD));

    List<Column> stored = session.columns(table).orElse(List.of());
    BatchWriter intake =
        new BatchWriter(
            dialect,
            table,
            stored,
            BatchWriter.merge(dialect, stored, given),
            Optional.of(TimeSql.DS),
            PERIOD,
            UnaryOperator.identity());
    String rows =
        Sql.select(
            intake.values(given),
            Sql.subquery(Sql.select(items, relation + " AS t")) + " AS observed");
    if (intake.keepsColumns()) {
      String digest = "SELECT " + dialect.digestOfValues(intake.columns()) + " FROM ";
      List<Row> both =
          session.query(
              Sql.unionAll(
                  List.of(
                      digest + Sql.subquery(rows) + " AS t",
                      digest + table.sql() + Sql.where(PERIOD.sql() + " = " + period.literal()))));
      if (both.get(0).equals(both.get(1))) {
        return;
      }
    }
    try (Publication publication = session.begin()) {
      intake.stage(publication, List.of(period.literal()), List.of(rows));
      changing.run();
      publication.publish();
      publication.commit();
    }
  }

  /**
   * The observations, at most one for each partition of this size, with every column that any of
   * them had and {@code ds}; nothing before the first. A partition that was observed under another
   * size has the last observation that started in it.
   */
  public static Optional<String> relation(
      Session session, TableName table, PartitionSize size, ZoneId zone) {
    return session.columns(table).map(columns -> relation(session, table, columns, size, zone));
  }

  /** The end of the latest partition that has an observation. */
  @Internal
  public static Optional<LocalDateTime> end(Session session, TableName table, ZoneId zone) {
    return session.columns(table).stream()
        .flatMap(unused -> periods(session, table).stream())
        .map(period -> new Calendar(period.size, zone).partitionAt(period.start).end())
        .max(Comparator.naturalOrder());
  }

  private static List<Period> periods(Session session, TableName table) {
    return session.query("SELECT DISTINCT " + PERIOD.sql() + " FROM " + table.sql()).stream()
        .map(row -> Period.parse(row.text(0)))
        .toList();
  }

  private static String relation(
      Session session, TableName table, List<Column> columns, PartitionSize size, ZoneId zone) {
    List<Period> periods = periods(session, table);
    List<String> items = new ArrayList<>();
    columns.stream()
        .filter(column -> !column.isAmong(List.of(PERIOD.name(), TimeSql.DS)))
        .forEach(column -> items.add("observed." + column.sql()));
    Column ds = TimeSql.dsColumn(size);
    if (periods.stream().allMatch(period -> period.size == size)) {
      items.add((columns.contains(ds) ? "ds" : session.dialect().cast("ds", ds.type())) + " AS ds");
      return Sql.subquery(Sql.select(items, table.sql() + " AS observed"));
    }
    Comparator<Period> standing =
        Comparator.comparing((Period period) -> period.size == size)
            .thenComparing(Period::start)
            .thenComparing(Period::size);
    Map<LocalDateTime, Period> chosen = new TreeMap<>();
    periods.forEach(
        period ->
            chosen.merge(
                new Calendar(size, zone).ds(period.start), period, BinaryOperator.maxBy(standing)));
    TimeSql time = new TimeSql(session.dialect(), zone);
    String places =
        chosen.entrySet().stream()
            .map(
                entry ->
                    "(" + entry.getValue().literal() + ", " + time.ds(entry.getKey(), size) + ")")
            .collect(joining(", "));
    items.add("placed.ds");
    return Sql.subquery(
        Sql.select(
            items,
            "%s AS observed\nJOIN (VALUES %s) AS placed (name, ds) ON placed.name = observed.%s"
                .formatted(table.sql(), places, PERIOD.sql())));
  }

  private record Period(PartitionSize size, LocalDateTime start) {
    static Period parse(String text) {
      String[] parts = text.split(" ", -1);
      return new Period(
          PartitionSize.valueOf(parts[0].toUpperCase(Locale.ROOT)), LocalDateTime.parse(parts[1]));
    }

    String literal() {
      return Sql.text(size + " " + start);
    }
  }
}
