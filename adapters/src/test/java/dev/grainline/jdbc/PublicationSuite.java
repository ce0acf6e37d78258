package dev.grainline.jdbc;

import static dev.grainline.jdbc.Warehouse.columns;
import static dev.grainline.jdbc.Warehouse.type;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.PartitionSize;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Writes are seen whole, or not at all. */
public abstract class PublicationSuite extends EngineSuite {
  private static final List<Column> COLUMNS = columns("ds date, v int");
  private static final Layout DAILY =
      new Layout(Optional.of("ds"), PartitionSize.DAY, List.of(Layout.Order.parse("v desc")));

  private static String day(int day) {
    return Sql.date(LocalDate.of(2024, 1, day));
  }

  private static String rows(int value, int... days) {
    return Arrays.stream(days)
        .mapToObj(day -> "(" + day(day) + ", " + value + ")")
        .collect(joining(", ", "SELECT * FROM (VALUES ", ") t (a, b)"));
  }

  private static Write days(
      TableName table, int first, int last, boolean readsReplaced, String... selects) {
    String condition = "\"ds\" >= " + day(first) + " AND \"ds\" < " + day(last + 1);
    return new Write(
        table, COLUMNS, DAILY, new Write.Slice("ds", condition, readsReplaced), List.of(selects));
  }

  private static Write whole(TableName table, String... selects) {
    return new Write(table, COLUMNS, DAILY, new Write.Whole(), List.of(selects));
  }

  @Test
  void rowsThatNothingReadsFirstAreWrittenWholeOrNotAtAll() {
    TableName table = warehouse.table("unread");
    assertThat(publishUnread(whole(table, rows(1, 1, 2)))).isEqualTo(2);
    assertThat(publishUnread(days(table, 3, 5, false, rows(10, 3, 4, 5)))).isEqualTo(3);
    assertThat(publishUnread(days(table, 2, 3, false, rows(100, 2)))).isEqualTo(1);
    String failing = rows(1000, 6, 7) + " WHERE " + sql.require("a = " + day(6), "'wrong'");
    assertThat(failure(Fault.DATA, () -> publishUnread(days(table, 6, 7, false, failing))))
        .contains("wrong");
    assertThat(
            session.query(
                "SELECT CAST(extract(day FROM ds) AS int), v FROM " + table.sql() + " ORDER BY 1"))
        .extracting(row -> row.number(0) + ":" + row.number(1))
        .containsExactly("1:1", "2:100", "4:10", "5:10");
  }

  private long publishUnread(Write write) {
    try (Publication publication = session.begin()) {
      LongSupplier count = publication.stageUnread(write);
      publication.publish();
      publication.commit();
      return count.getAsLong();
    }
  }

  private long publish(Write write) {
    try (Publication publication = session.begin()) {
      long count = publication.stage(write).count();
      publication.publish();
      publication.commit();
      return count;
    }
  }

  private static String contents(Session reader, String relation) {
    return reader
        .query(
            "SELECT CAST(extract(day FROM ds) AS int), v FROM " + relation + " AS t ORDER BY 1, 2")
        .stream()
        .map(row -> row.text(0) + ":" + row.text(1))
        .collect(joining(" "));
  }

  private String numbers(int count) {
    return Sql.subquery(
            sql.explode(
                "(SELECT " + sql.sequence(1, count) + " AS xs) AS s",
                List.of(),
                new Column("xs", type("array(bigint)")),
                false))
        + " AS n";
  }

  @Test
  void replacesExactlyTheSlice() {
    TableName table = warehouse.table("sliced");
    assertThat(publish(days(table, 1, 4, false, rows(1, 1, 2), rows(1, 3, 3, 4)))).isEqualTo(5);
    publish(days(table, 2, 3, false, rows(2, 2, 2)));
    assertThat(contents(session, table.sql())).isEqualTo("1:1 2:2 2:2 4:1");
    publish(
        days(table, 2, 2, true, "SELECT ds, v + 1 FROM " + table.sql() + " WHERE ds = " + day(2)));
    assertThat(publish(days(table, 4, 4, false))).isZero();
    session.addColumn(table, new Column("extra", type("int")));
    publish(days(table, 5, 5, false, rows(5, 5)));
    publish(days(table, 5, 5, false, rows(6, 5)));
    assertThat(contents(session, table.sql())).isEqualTo("1:1 2:3 2:3 5:6");
  }

  @Test
  void showsStagedRowsOnlyToTheirSessionAndDiscardsThem() {
    TableName table = warehouse.table("audited");
    TableName unborn = warehouse.table("unborn");
    publish(days(table, 1, 2, false, rows(1, 1, 2)));
    try (Session reader = session();
        Publication publication = session.begin()) {
      Publication.Staged staged = publication.stage(days(table, 2, 3, false, rows(2, 3)));
      assertThat(contents(session, staged.rows())).isEqualTo("3:2");
      assertThat(contents(session, staged.table())).isEqualTo("1:1 3:2");
      assertThat(
              contents(session, publication.stage(days(unborn, 1, 1, false, rows(7, 1))).table()))
          .isEqualTo("1:7");
      assertThat(contents(reader, table.sql())).isEqualTo("1:1 2:1");
    }
    assertThat(contents(session, table.sql())).isEqualTo("1:1 2:1");
    assertThat(session.columns(unborn)).isEmpty();
    assertThat(session.tables(warehouse.places().internalSchema()))
        .noneMatch(each -> each.name().startsWith("staged"));
  }

  @Test
  void keepsTheOldRowsWhenAWriteFails() {
    TableName table = warehouse.table("failed");
    publish(whole(table, rows(1, 1)));
    failure(
        Fault.DATA,
        () ->
            publish(
                days(
                    table,
                    1,
                    1,
                    false,
                    rows(2, 1),
                    rows(3, 1) + " WHERE " + sql.require("b < 0", "'no'"))));
    assertThat(contents(session, table.sql())).isEqualTo("1:1");
  }

  @Test
  void replacesAWholeViewOrTable() {
    TableName table = warehouse.table("whole");
    session.createView(table, "SELECT 'x' AS other");
    publish(whole(table, rows(1, 1), rows(1, 2)));
    assertThat(publish(whole(table, "SELECT ds, v + 1 FROM " + table.sql()))).isEqualTo(2);
    assertThat(contents(session, table.sql())).isEqualTo("1:2 2:2");
    List<Column> others = columns("j json, n varchar, r array(row(j json))");
    publish(
        new Write(
            table,
            others,
            Layout.PLAIN,
            new Write.Whole(),
            List.of(
                "SELECT "
                    + sql.castExactly("'[1]'", type("varchar"), type("json"), "")
                    + ", NULL, NULL")));
    assertThat(session.columns(table)).contains(others);
    assertThat(session.query("SELECT * FROM " + table.sql()))
        .containsExactly(Row.of("[1]", null, null));
    publish(whole(table));
    assertThat(session.columns(table)).contains(COLUMNS);
  }

  @Test
  void swapsInAFinishedTable() {
    TableName table = warehouse.table("swapped");
    TableName finished = table.withSuffix("__next");
    session.createView(table, "SELECT 1 AS a");
    for (int version = 1; version <= 2; version++) {
      publish(days(finished, 1, 1, false, rows(version, 1)));
      try (Publication publication = session.begin()) {
        publication.stage(days(finished, 2, 2, false, rows(version, 2)));
        publication.swap(finished, table, DAILY);
        publication.publish();
        publication.commit();
      }
      assertThat(contents(session, table.sql())).isEqualTo("1:%1$s 2:%1$s".formatted(version));
      assertThat(session.columns(finished)).isEmpty();
    }
  }

  @Test
  void aPollingReaderNeverSeesAMixOrAGap() {
    TableName table = warehouse.table("polled");
    publish(whole(table, rows(0, 1, 2, 3)));
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Set<String>> seen =
        CompletableFuture.supplyAsync(
            () -> {
              Set<String> states = new HashSet<>();
              try (Session reader = session()) {
                do {
                  states.add(contents(reader, table.sql()));
                } while (!isDone.get());
              }
              return states;
            });
    try {
      publish(days(table, 1, 3, false, rows(1, 1, 2), rows(1, 3)));
      publish(whole(table, rows(2, 1), rows(2, 2, 3)));
      publish(days(table, 1, 3, false, rows(3, 1, 2, 3)));
    } finally {
      isDone.set(true);
    }
    assertThat(seen.join()).isNotEmpty().allMatch(state -> state.matches("1:(\\d) 2:\\1 3:\\1"));
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "DAY, date, 5200",
    "HOUR, timestamp, 1440",
    "MONTH, date, 170"
  })
  void writesAndRestatesLongRangesAtOnce(PartitionSize size, String type, int count) {
    TableName table = warehouse.table("long_" + size);
    String time =
        "CAST(TIMESTAMP '2010-01-01 00:00:00' + __position * INTERVAL '1' %s AS %s)"
            .formatted(size.name(), type);
    Layout layout = new Layout(Optional.of("ds"), size, List.of());
    for (int version = 1; version <= 2; version++) {
      String select = "SELECT %s, %s FROM %s".formatted(time, version, numbers(count));
      publish(
          new Write(
              table,
              columns("ds " + type + ", v int"),
              layout,
              new Write.Slice("ds", "\"ds\" >= DATE '2010-01-01'", false),
              List.of(select)));
    }
    assertThat(session.query("SELECT count(*), count(DISTINCT ds), min(v) FROM " + table.sql()))
        .containsExactly(Row.of((long) count, (long) count, 2L));
  }

  @Test
  void restatesTheOpenVersionsOfAHistory() {
    TableName table = warehouse.table("history");
    List<Column> columns = columns("valid_to timestamptz, id int");
    Layout layout = new Layout(Optional.of("valid_to"), PartitionSize.DAY, List.of());
    String open = sql.cast("TIMESTAMP '9999-12-31 00:00:00'", type("timestamptz"));
    String closed = sql.instant(Instant.parse("2020-01-01T00:00:00Z"));
    String versions =
        "SELECT %s - __position * INTERVAL '1' DAY, 0 FROM %s".formatted(closed, numbers(400));
    publish(
        new Write(
            table,
            columns,
            layout,
            new Write.Whole(),
            List.of(versions, "SELECT " + open + ", __position FROM " + numbers(3000))));
    publish(
        new Write(
            table,
            columns,
            layout,
            new Write.Slice("valid_to", "\"valid_to\" > " + closed, true),
            List.of("SELECT valid_to, -id FROM " + table.sql() + " WHERE id > 1")));
    assertThat(session.query("SELECT count(*), max(id) FROM " + table.sql()))
        .containsExactly(Row.of(3399L, 0L));
  }

  @Test
  void threadsPublishSideBySideAndAppendToOneLog() {
    String schema = warehouse.places().schema() + "_threads";
    TableName log = warehouse.places().internal("log");
    ExecutorService pool = Executors.newFixedThreadPool(4);
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    for (long id = 1; id <= 4; id++) {
      Row entry = Row.of(id);
      TableName table = new TableName(schema, "t" + id);
      writers.add(
          CompletableFuture.runAsync(
              () -> {
                try (Session own = session()) {
                  own.create(log, columns("id bigint"), Layout.PLAIN);
                  try (Publication publication = own.begin()) {
                    own.query("SELECT * FROM " + log.sql());
                    publication.stage(days(table, 1, 1, false, rows(1, 1)));
                    own.load(log, columns("id bigint"), List.of(entry).iterator());
                    publication.publish();
                    publication.commit();
                  }
                }
              },
              pool));
    }
    pool.shutdown();
    writers.forEach(CompletableFuture::join);
    assertThat(value("SELECT CAST(sum(id) AS bigint) FROM " + log.sql())).isEqualTo(10L);
    assertThat(session.tables(schema)).hasSize(4);
    session.dropSchema(schema);
  }

  @Test
  void theTimeColumnMayChangeItsTypeOrGo() {
    TableName table = warehouse.table("retyped");
    for (String first :
        List.of("ds date", "ds timestamptz", "ds varchar", "ds date", "other date")) {
      List<Column> columns = columns(first + ", v int");
      Layout layout = first.startsWith("ds") ? DAILY : Layout.PLAIN;
      publish(new Write(table, columns, layout, new Write.Whole(), List.of(rows(1, 1))));
      publish(
          new Write(
              table, columns, layout, new Write.Slice("v", "v = 2", false), List.of(rows(2, 2))));
      assertThat(session.describe("SELECT * FROM " + table.sql())).isEqualTo(columns);
      assertThat(value("SELECT sum(v) FROM " + table.sql())).isEqualTo(3L);
    }
  }
}
