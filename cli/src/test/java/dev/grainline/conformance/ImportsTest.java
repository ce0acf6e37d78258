package dev.grainline.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.engine.Access;
import dev.grainline.model.Places;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Files are imported once, and exactly the times whose rows differ are reported. */
class ImportsTest extends Conformance {
  private static final String DAILY =
      "path: data/**/*.csv\ntime: day\ncolumns: {day: date, n: int}\n";

  @Test
  void onlyRowsThatDifferCount() throws IOException {
    Bench bench = new Bench(project(), DAILY);
    TestProject files = bench.project;
    files.csv("a.csv", "day,n", "2023-12-31,0", jan(1) + ",1", jan(2) + ",2");
    bench.changes(IntervalSet.ALL);
    assertThat(bench.refreshed.notes())
        .singleElement()
        .asString()
        .startsWith("1 row is before start");

    files.csv("b.csv", "day,n", jan(2) + ",2");
    bench.changes(jan(2));
    assertThat(bench.refreshed.files()).isEqualTo(1);

    Path b = files.directory().resolve("data/b.csv");
    FileTime written = Files.getLastModifiedTime(b);
    files.csv("b.csv", "day,n", jan(3) + ",2");
    Files.setLastModifiedTime(b, written);
    bench.changes(jan(2), jan(3));

    files
        .csv("a.csv", "N;Day", "1.0;" + jan(1), "0;2023-12-31")
        .csv("c.csv", "day,n", jan(2) + ",2");
    Files.move(b, b.resolveSibling("moved.csv"));
    bench.changes();
    assertThat(bench.rows("day, n"))
        .containsExactly(row("2023-12-31", 0), row(jan(1), 1), row(jan(2), 2), row(jan(3), 2));

    bench.refresh();
    bench.changes();
    assertThat(bench.refreshed.files()).isZero();
    assertThat(bench.statements).hasSizeLessThanOrEqualTo(2);
  }

  @Test
  void aFailedImportChangesNothing() {
    Bench bench = new Bench(project().csv("a.csv", "day,n", jan(1) + ",1"), DAILY);
    bench.refresh();
    bench.project.csv("a.csv", "day,n", jan(1) + ",5").csv("b.csv", "day,n", jan(2) + ",1.5");
    assertThatThrownBy(bench::refresh).hasMessageContainingAll("data/b.csv:2", "\"n\"", "1.5");
    assertThat(bench.rows("n")).containsExactly(row(1));
  }

  @Test
  void removedFilesStayOrGoAsDeclared() {
    String yaml = "path: data/*.csv\ntime: day\ntime_from_path: true\n";
    Bench bench = new Bench(project().csv(jan(1) + ".csv", "old", "7"), yaml);
    bench.refresh();
    // An equal extract of another day is no move.
    bench.project.delete("data/" + jan(1) + ".csv").csv(jan(2) + ".csv", "old", "7");
    assertThatThrownBy(bench::refresh).hasMessageContainingAll(jan(1) + ".csv", "on_removed");
    bench.declare(yaml + "on_removed: keep").changes(jan(2));

    yaml += "columns: {n: {type: int, aliases: [old]}}\n";
    bench.declare(yaml + "on_removed: keep").changes(IntervalSet.ALL);
    assertThat(bench.rows("*")).containsExactly(row(7, jan(1)), row(7, jan(2)));

    bench.project.delete("data/" + jan(2) + ".csv");
    bench.declare(yaml + "on_removed: delete").changes(jan(1), jan(2));
    assertThat(bench.rows("n")).isEmpty();
  }

  @Test
  void aLookupChangesWhole() {
    Bench bench = new Bench(project(), "path: data/*.csv");
    assertThatThrownBy(bench::refresh).hasMessageContaining("no file matches");
    bench.project.csv("a.csv", "k", "1").csv("b.csv", "k,extra", "2,x");
    bench.refresh();
    assertThat(bench.rows("*")).containsExactly(row("1", null), row("2", "x"));
    bench.project.delete("data/b.csv");
    bench.changes(IntervalSet.ALL);
    assertThat(bench.rows("*")).containsExactly(row("1"));
  }

  @Test
  void quarantinedRowsKeepTheirFactsAndWhatCouldBeRead() {
    Bench bench = new Bench(project(), DAILY + "on_bad_row: quarantine");
    bench.project.csv(
        "a.csv", "day,n,k", jan(1) + ",1,a", jan(2) + ",x,b", ",3,c", jan(3) + ",4,d,e");
    bench.refresh();
    assertThat(bench.refreshed.warnings()).containsExactly("3 rows are quarantined in s__rejects");
    Supplier<List<List<Object>>> rejects =
        () ->
            bench.open(
                Access.Mode.READ,
                (sources, session) ->
                    Bench.select(
                        session,
                        "file, line, \"column\", value, raw",
                        sources.rejects(bench.source(), session).orElseThrow()));
    assertThat(rejects.get())
        .containsExactly(
            row("data/a.csv", 3, "n", "x", jan(2) + ",x,b"),
            row("data/a.csv", 4, "day", null, ",3,c"),
            row("data/a.csv", 5, null, null, jan(3) + ",4,d,e"));
    List<List<Object>> typed =
        bench.open(
            Access.Mode.READ,
            (sources, session) ->
                Bench.select(
                    session, "*", sources.quarantined(bench.source(), session).orElseThrow()));
    assertThat(typed)
        .containsExactly(row(jan(2), null, "b"), row(jan(3), 4, "d"), row(null, 3, "c"));

    bench.project.csv("a.csv", "day,n,k", jan(1) + ",1,a", jan(2) + ",,b");
    bench.changes(Bench.times(jan(2), jan(3)).union(Interval.UNDATED));
    assertThat(rejects.get()).isEmpty();
    assertThat(bench.rows("k")).containsExactly(row("a"), row("b"));
  }

  @Test
  void everyTypeComesBackAsItWasRead() {
    String yaml =
        """
        path: data/*.jsonl
        time: at
        columns:
          at: timestamptz
          d: decimal(20,3)
          f: double
          b: boolean
          t: timestamp
          j: json
          m: map(varchar,array(int))
          r: array(row(on date, price decimal(5,2), seen timestamptz))
        """;
    String line =
        """
        {"at": "2024-01-02T03:30:00+01:00", "d": 1.5, "f": 0.1, "b": true, "t": "2024-01-01 00:00:00.000001",\
         "j": {"z": [1.50], "a": "'"}, "m": {"y": [1], "x": []}, "s": "it's\\n\\ud83d\\ude00",\
         "r": [{"on": "2024-01-05", "price": 2, "seen": "2024-01-01T00:00:00Z"}, null]}
        """;
    Bench bench = new Bench(project().write("data/a.jsonl", line), yaml);
    bench.zone = ZoneId.of("America/New_York");
    bench.refresh();
    assertThat(bench.rows("d, f, b, t, m, s, r[1].price"))
        .containsExactly(
            row(
                1.5,
                0.1,
                true,
                "2024-01-01T00:00:00.000001",
                Map.of("y", List.of(1), "x", List.of()),
                "it's\n\ud83d\ude00",
                2));
    bench.project.write("data/a.jsonl", "\n" + line);
    bench.changes();
    bench.project.write("data/a.jsonl", line.replace("\"x\": []", "\"x\": [0]"));
    bench.changes("2024-01-01T21");
  }

  @Test
  void parquetKeepsItsTypesUnlessOthersAreDeclared() throws SQLException {
    Bench bench =
        new Bench(
            project().write("data/k=1 [a]/.keep", ""),
            "path: data/**/*.parquet\ntime: day\ncolumns: {n: int}");
    Path file = bench.project.directory().resolve("data/k=1 [a]/x.parquet");
    String rows =
        "SELECT DATE '2024-01-02' AS \"Day\", %s AS n, [{'a b': 1.5}] AS items, 2.5::double AS f";
    parquet(rows.formatted("7.0"), file);
    bench.refresh();
    assertThat(bench.rows("day, n, items[1].\"a b\", f, k"))
        .containsExactly(row(jan(2), 7, 1.5, 2.5, "1 [a]"));
    parquet(rows.formatted("7::bigint"), file);
    bench.changes();
    parquet(rows.formatted("7.5"), file);
    assertThatThrownBy(bench::refresh).hasMessageContainingAll("x.parquet:1", "7.5");
    bench.project.write("data/k=1 [a]/x.parquet", "PAR1");
    assertThatThrownBy(bench::refresh).hasMessageContainingAll("x.parquet", "Parquet");
  }

  @Test
  void aParquetFileOfSeveralPagesIsReadOnce() throws SQLException {
    Bench bench = new Bench(project().write("data/.keep", ""), "path: data/x.parquet");
    String padding =
        IntStream.range(0, 199).mapToObj(at -> ", NULL::int AS c" + at).collect(joining());
    parquet(
        "SELECT range AS n" + padding + " FROM range(2501)",
        bench.project.directory().resolve("data/x.parquet"));
    bench.refresh();
    assertThat(bench.rows("count(*), count(DISTINCT n)")).containsExactly(row(2501, 2501));
  }

  @Test
  void tooMuchForARemoteTargetIsRefusedUnread() throws IOException {
    Bench bench = new Bench(project().csv("a.csv", "day,n"), DAILY);
    try (RandomAccessFile file =
        new RandomAccessFile(bench.project.directory().resolve("data/a.csv").toFile(), "rw")) {
      file.setLength((1L << 30) + 1);
    }
    bench.countsAsEmbedded = false;
    assertThatThrownBy(bench::refresh).hasMessageContainingAll("1024 MB", "table:");
    assertThatThrownBy(() -> bench.changes()).hasMessageContaining("1024 MB");
  }

  private static void parquet(String select, Path file) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "COPY (" + select + ") TO " + Sql.text(file.toString()) + " (FORMAT parquet)");
    }
  }

  /**
   * The files are put back as they were after each kill, which a manifest written last would miss.
   */
  @Test
  void aKillAtAnyStatementOfPublishingLosesNothing() {
    Bench bench = new Bench(project(), DAILY + "on_removed: delete");
    Runnable first =
        () ->
            bench.project.csv("a.csv", "day,n", jan(1) + ",1").csv("b.csv", "day,n", jan(2) + ",2");
    first.run();
    bench.refresh();
    List<List<Object>> before = List.of(row(jan(1), 1), row(jan(2), 2));
    boolean wasKilled = true;
    for (int statements = 0; wasKilled; statements++) {
      bench
          .project
          .delete("data")
          .csv("a.csv", "day,n", jan(1) + ",5")
          .csv("c.csv", "day,n", jan(3) + ",3");
      List<IntervalSet> reported = new ArrayList<>();
      wasKilled = bench.killAfter(statements, reported);
      boolean isVisible = !bench.rows("day, n").equals(before);
      bench.project.delete("data");
      first.run();
      IntervalSet undone = bench.refresh();
      if (isVisible) {
        assertThat(reported).containsExactly(Bench.times(jan(1), jan(2), jan(3)));
        assertThat(undone).isEqualTo(reported.get(0));
      }
      assertThat(bench.rows("day, n")).as("after %s statements", statements).isEqualTo(before);
    }
  }

  @Property(tries = 5)
  void reportedDaysAreThoseWhoseRowsDiffer(@ForAll long seed) {
    Random random = new Random(seed);
    Bench bench = new Bench(project().csv("0.csv", "day,n"), DAILY + "on_removed: delete");
    bench.refresh();
    Map<String, List<List<Object>>> files = new HashMap<>();
    List<List<Object>> before = List.of();
    for (int step = 0; step < 5; step++) {
      for (int edit = 0; edit < 2; edit++) {
        String name = random.nextInt(4) + ".csv";
        List<List<Object>> rows =
            Stream.generate(() -> row(jan(1 + random.nextInt(3)), random.nextInt(2)))
                .limit(random.nextInt(4))
                .toList();
        if (files.containsKey(name) && random.nextBoolean()) {
          rows = files.remove(name);
          bench.project.delete("data/" + name);
          name = random.nextInt(4) + ".csv";
        }
        files.put(name, rows);
        bench.project.csv(
            name,
            "day,n",
            rows.stream().map(row -> row.get(0) + "," + row.get(1)).collect(joining("\n")));
      }
      List<List<Object>> was = before;
      List<List<Object>> now = Rows.sorted(files.values().stream().flatMap(List::stream).toList());
      String[] days =
          Stream.concat(was.stream(), now.stream())
              .filter(row -> Collections.frequency(was, row) != Collections.frequency(now, row))
              .map(row -> row.get(0).toString())
              .toArray(String[]::new);
      assertThat(bench.refresh()).isEqualTo(Bench.times(days));
      assertThat(bench.rows("day, n")).isEqualTo(now);
      before = now;
    }
  }

  @Test
  void theManifestStaysSmall() {
    Bench bench = new Bench(project(), DAILY);
    for (int round = 0; round < 5; round++) {
      for (int file = 0; file < 100; file++) {
        bench.project.csv(file + ".csv", "day,n", jan(1) + "," + round);
      }
      bench.refresh();
    }
    bench.changes();
    assertThat(bench.rows("count(*), sum(n)")).containsExactly(row(100, 400));
    String manifest = new Places(bench.project.schema()).internal("imports").sql();
    long rows =
        bench.open(
            Access.Mode.READ,
            (sources, session) ->
                session.query("SELECT count(*) FROM " + manifest).get(0).number(0));
    assertThat(rows).isLessThan(600);
  }

  @Test
  void columnsWithTwoUnderscoresAreKeptUnderAnAlias() {
    TestProject p =
        project().source("s", DAILY).csv("a.csv", "day,n,__file,__v", jan(1) + ",1,x,2");
    p.model("m", "materialization: incremental\nfrom: source.s");
    p.fails(1, "run").says("data/a.csv", "aliases: [__file]");
    p.source("s", DAILY.replace("n: int", "n: int, origin: {aliases: [__file]}"));
    p.call("run").says("two underscores: __v");
    assertThat(p.table("m", "*")).containsExactly(row(jan(1), 1, "x", jan(1)));
  }
}
