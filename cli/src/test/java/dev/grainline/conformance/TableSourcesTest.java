package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.engine.Access;
import dev.grainline.ingest.Digests;
import dev.grainline.ingest.Observations;
import dev.grainline.model.Places;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Tables that are checked for late rows, captured, or observed. */
class TableSourcesTest extends Conformance {
  @Test
  void changesWithinLateAreFound() {
    String yaml = "table: raw\ntime: day\ncolumns: {n: bigint}\nlate: ";
    LoneSource source = new LoneSource(project(), yaml + "2 days");
    assertThatThrownBy(source::refresh).hasMessageContaining("no table");
    TestProject warehouse = source.project;
    warehouse.execute(
        "CREATE TABLE raw (day date, n int)",
        "INSERT INTO raw VALUES (DATE '2024-01-01', 1), (DATE '2024-01-08', 8), (DATE '2024-01-10', 10)");
    source.changes(IntervalSet.ALL).changes();

    warehouse.execute(
        "UPDATE raw SET n = 0 WHERE n = 1",
        "DELETE FROM raw WHERE n = 8",
        "INSERT INTO raw VALUES (DATE '2024-01-20', 20)");
    source.changes(jan(8), jan(20)).changes();

    source.declare(yaml + "4 days").changes(jan(16), jan(17));
    warehouse.execute("ALTER TABLE raw ADD COLUMN more int");
    source.changes(IntervalSet.ALL);
    source.declare("table: raw").changes(IntervalSet.ALL).changes(IntervalSet.UNDATED);
  }

  @Test
  void aMutableTableBecomesALog() {
    LoneSource source = new LoneSource(project(), "table: raw\nupdated_at: seen");
    TestProject warehouse = source.project;
    warehouse.execute(
        "CREATE TABLE raw (id int, tier varchar, seen timestamp)",
        "INSERT INTO raw VALUES (1, 'free', TIMESTAMP '2024-01-01 10:00:00'), (2, NULL, TIMESTAMP '2024-01-02 10:00:00')");
    source.changes(IntervalSet.ALL).changes();

    warehouse.execute(
        "UPDATE raw SET tier = 'gold', seen = TIMESTAMP '2024-01-03 09:30:00' WHERE id = 1",
        "INSERT INTO raw VALUES (3, 'slow', TIMESTAMP '2024-01-02 08:00:00')");
    source.changes("2024-01-02T08", "2024-01-03T09");

    warehouse.execute(
        "ALTER TABLE raw ADD COLUMN more int",
        "UPDATE raw SET more = 5",
        "ALTER TABLE raw DROP COLUMN tier");
    source.changes(IntervalSet.ALL).changes();
    warehouse.execute("UPDATE raw SET seen = TIMESTAMP '2024-01-04 00:00:00' WHERE id = 2");
    source.changes("2024-01-04T00");
    assertThat(source.rows("id, tier, more"))
        .containsExactly(
            row(1, "free", null),
            row(1, "gold", null),
            row(2, null, 5),
            row(2, null, null),
            row(3, "slow", null));

    warehouse.execute("UPDATE raw SET seen = NULL WHERE id = 2");
    assertThatThrownBy(source::refresh).hasMessageContaining("seen is NULL in 1");
  }

  @Test
  void digestsFindTheHoursThatDiffer() {
    LoneSource source = new LoneSource(project(), "table: unused");
    TableName table = new Places(source.project.schema()).internal("digests");
    Column time = new Column("seen", SqlType.Simple.TIMESTAMP);
    String rows =
        "(SELECT * FROM (VALUES (TIMESTAMP '2024-01-01 10:30:00', 1), %s) AS v (seen, n))";
    List<IntervalSet> reported = new ArrayList<>();
    source.open(
        Access.Mode.WRITE,
        (sources, session) -> {
          for (String other :
              List.of("(TIMESTAMP '2024-01-02 00:00:00', 2)", "(NULL, 2)", "(NULL, 2)")) {
            Digests.compare(
                session, table, rows.formatted(other), time, source.zone, reported::add);
          }
          return reported.add(
              Digests.changed(session, table, rows.formatted("(NULL, 3)"), time, source.zone));
        });
    assertThat(reported)
        .containsExactly(
            LoneSource.times("2024-01-01T10", "2024-01-02T00"),
            LoneSource.times("2024-01-02T00").union(Interval.UNDATED),
            IntervalSet.UNDATED);
  }

  @Test
  void observationsSurviveNewColumnsAndPartitionSizes() {
    LoneSource source = new LoneSource(project(), "table: unused");
    TableName table = new Places(source.project.schema()).internal("observed");
    AtomicInteger changes = new AtomicInteger();
    source.open(
        Access.Mode.WRITE,
        (sources, session) -> {
          BiConsumer<String, String> observe =
              (when, items) -> {
                PartitionSize size = PartitionSize.valueOf(when.split(" ", -1)[0]);
                Interval partition =
                    new Calendar(size, source.zone)
                        .partitionAt(LoneSource.times(when.split(" ", -1)[1]).start());
                Observations.record(
                    session,
                    table,
                    "(SELECT " + items + ")",
                    partition,
                    size,
                    source.zone,
                    changes::incrementAndGet);
              };
          Function<PartitionSize, List<List<Object>>> replay =
              size ->
                  LoneSource.select(
                      session,
                      "ds, n, s",
                      Observations.relation(session, table, size, source.zone).orElseThrow());
          observe.accept("DAY 2024-01-01", "1 AS n, 'a' AS s");
          observe.accept("DAY 2024-01-02", "2 AS n, 'b' AS s");
          observe.accept("DAY 2024-01-02", "2 AS n, 'b' AS s");
          assertThat(changes).hasValue(2);
          observe.accept("DAY 2024-01-02", "5000000000 AS n");
          assertThat(replay.apply(PartitionSize.MONTH))
              .containsExactly(row(jan(1), 5000000000L, null));
          observe.accept("MONTH 2024-01-01", "3 AS n");
          observe.accept("HOUR 2024-02-01T05", "4 AS n");
          assertThat(replay.apply(PartitionSize.MONTH))
              .containsExactly(row(jan(1), 3, null), row("2024-02-01", 4, null));
          assertThat(replay.apply(PartitionSize.DAY))
              .containsExactly(
                  row(jan(1), 1, "a"), row(jan(2), 5000000000L, null), row("2024-02-01", 4, null));
          return changes;
        });
  }

  @Test
  void anotherMutableTableIsCapturedWhole() {
    LoneSource source = new LoneSource(project(), "table: raw\nupdated_at: seen");
    source.project.execute(
        "CREATE TABLE raw (id int, seen date)",
        "INSERT INTO raw VALUES (1, DATE '2024-01-01'), (2, DATE '2024-01-20')",
        "CREATE TABLE merged AS SELECT * FROM raw UNION ALL SELECT 3, DATE '2024-01-02'");
    source.changes(IntervalSet.ALL);
    source.declare("table: merged\nupdated_at: seen").changes(IntervalSet.ALL).changes();
    assertThat(source.rows("id")).containsExactly(row(1), row(2), row(3));
  }
}
