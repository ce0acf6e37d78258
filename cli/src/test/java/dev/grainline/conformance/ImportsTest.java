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
    LoneSource source = new LoneSource(project(), DAILY);
    TestProject files = source.project;
    files.csv("a.csv", "day,n", "2023-12-31,0", jan(1) + ",1", jan(2) + ",2");
    source.changes(IntervalSet.ALL);
    assertThat(source.refreshed.notes())
        .singleElement()
        .asString()
        .startsWith("1 row is before start");

    files.csv("b.csv", "day,n", jan(2) + ",2");
    source.changes(jan(2));
    assertThat(source.refreshed.files()).isEqualTo(1);

    Path b = files.directory().resolve("data/b.csv");
    FileTime written = Files.getLastModifiedTime(b);
    files.csv("b.csv", "day,n", jan(3) + ",2");
    Files.setLastModifiedTime(b, written);
    source.changes(jan(2), jan(3));

    files
        .csv("a.csv", "N;Day", "1.0;" + jan(1), "0;2023-12-31")
        .csv("c.csv", "day,n", jan(2) + ",2");
    Files.move(b, b.resolveSibling("moved.csv"));
    source.changes();
    assertThat(source.rows("day, n"))
        .containsExactly(row("2023-12-31", 0), row(jan(1), 1), row(jan(2), 2), row(jan(3), 2));

    source.refresh();
    source.changes();
    assertThat(source.refreshed.files()).isZero();
    assertThat(source.statements).hasSizeLessThanOrEqualTo(2);
  }

  @Test
  void aFailedImportChangesNothing() {
    LoneSource source = new LoneSource(project().csv("a.csv", "day,n", jan(1) + ",1"), DAILY);
    source.refresh();
    source.project.csv("a.csv", "day,n", jan(1) + ",5").csv("b.csv", "day,n", jan(2) + ",1.5");
    assertThatThrownBy(source::refresh).hasMessageContainingAll("data/b.csv:2", "\"n\"", "1.5");
    assertThat(source.rows("n")).containsExactly(row(1));
  }

  @Test
  void removedFilesStayOrGoAsDeclared() {
    String yaml = "path: data/*.csv\ntime: day\ntime_from_path: true\n";
    LoneSource source = new LoneSource(project().csv(jan(1) + ".csv", "old", "7"), yaml);
    source.refresh();
    // An equal extract of another day is no move.
    source.project.delete("data/" + jan(1) + ".csv").csv(jan(2) + ".csv", "old", "7");
    assertThatThrownBy(source::refresh).hasMessageContainingAll(jan(1) + ".csv", "on_removed");
    source.declare(yaml + "on_removed: keep").changes(jan(2));

    yaml += "columns: {n: {type: int, aliases: [old]}}\n";
    source.declare(yaml + "on_removed: keep").changes(IntervalSet.ALL);
    assertThat(source.rows("*")).containsExactly(row(7, jan(1)), row(7, jan(2)));

    source.project.delete("data/" + jan(2) + ".csv");
    source.declare(yaml + "on_removed: delete").changes(jan(1), jan(2));
    assertThat(source.rows("n")).isEmpty();
  }

  @Test
  void aLookupChangesWhole() {
    LoneSource source = new LoneSource(project(), "path: data/*.csv");
    assertThatThrownBy(source::refresh).hasMessageContaining("no file matches");
    source.project.csv("a.csv", "k", "1").csv("b.csv", "k,extra", "2,x");
    source.refresh();
    assertThat(source.rows("*")).containsExactly(row("1", null), row("2", "x"));
    source.project.delete("data/b.csv");
    source.changes(IntervalSet.ALL);
    assertThat(source.rows("*")).containsExactly(row("1"));
  }

  @Test
  void quarantinedRowsKeepTheirFactsAndWhatCouldBeRead() {
    LoneSource source = new LoneSource(project(), DAILY + "on_bad_row: quarantine");
    source.project.csv(
        "a.csv", "day,n,k", jan(1) + ",1,a", jan(2) + ",x,b", ",3,c", jan(3) + ",4,d,e");
    source.refresh();
    assertThat(source.refreshed.warnings()).containsExactly("3 rows are quarantined in s__rejects");
    Supplier<List<List<Object>>> rejects =
        () ->
            source.open(
                Access.Mode.READ,
                (sources, session) ->
                    LoneSource.select(
                        session,
                        "file, line, \"column\", value, raw",
                        sources.rejects(source.source(), session).orElseThrow()));
    assertThat(rejects.get())
        .containsExactly(
            row("data/a.csv", 3, "n", "x", jan(2) + ",x,b"),
            row("data/a.csv", 4, "day", null, ",3,c"),
            row("data/a.csv", 5, null, null, jan(3) + ",4,d,e"));
    List<List<Object>> typed =
        source.open(
            Access.Mode.READ,
            (sources, session) ->
                LoneSource.select(
                    session, "*", sources.quarantined(source.source(), session).orElseThrow()));
    assertThat(typed)
        .containsExactly(row(jan(2), null, "b"), row(jan(3), 4, "d"), row(null, 3, "c"));

    source.project.csv("a.csv", "day,n,k", jan(1) + ",1,a", jan(2) + ",,b");
    source.changes(LoneSource.times(jan(2), jan(3)).union(Interval.UNDATED));
    assertThat(rejects.get()).isEmpty();
    assertThat(source.rows("k")).containsExactly(row("a"), row("b"));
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
    LoneSource source = new LoneSource(project().write("data/a.jsonl", line), yaml);
    source.zone = ZoneId.of("America/New_York");
    source.refresh();
    assertThat(source.rows("d, f, b, t, m, s, " + nth("r", 1) + ".price"))
        .containsExactly(
            row(
                1.5,
                0.1,
                true,
                "2024-01-01T00:00:00.000001",
                Map.of("y", List.of(1), "x", List.of()),
                "it's\n\ud83d\ude00",
                2));
    source.project.write("data/a.jsonl", "\n" + line);
    source.changes();
    source.project.write("data/a.jsonl", line.replace("\"x\": []", "\"x\": [0]"));
    source.changes("2024-01-01T21");
  }

  @Test
  void parquetKeepsItsTypesUnlessOthersAreDeclared() throws SQLException {
    LoneSource source =
        new LoneSource(
            project().write("data/k=1 [a]/.keep", ""),
            "path: data/**/*.parquet\ntime: day\ncolumns: {n: int}");
    Path file = source.project.directory().resolve("data/k=1 [a]/x.parquet");
    String rows =
        "SELECT DATE '2024-01-02' AS \"Day\", %s AS n, [{'a b': 1.5}] AS items, 2.5::double AS f";
    parquet(rows.formatted("7.0"), file);
    source.refresh();
    assertThat(source.rows("day, n, " + nth("items", 1) + ".\"a b\", f, k"))
        .containsExactly(row(jan(2), 7, 1.5, 2.5, "1 [a]"));
    parquet(rows.formatted("7::bigint"), file);
    source.changes();
    parquet(rows.formatted("7.5"), file);
    assertThatThrownBy(source::refresh).hasMessageContainingAll("x.parquet:1", "7.5");
    source.project.write("data/k=1 [a]/x.parquet", "PAR1");
    assertThatThrownBy(source::refresh).hasMessageContainingAll("x.parquet", "Parquet");
  }

  @Test
  void aParquetFileOfSeveralPagesIsReadOnce() throws SQLException {
    LoneSource source = new LoneSource(project().write("data/.keep", ""), "path: data/x.parquet");
    String padding =
        IntStream.range(0, 199).mapToObj(at -> ", NULL::int AS c" + at).collect(joining());
    parquet(
        "SELECT range AS n" + padding + " FROM range(2501)",
        source.project.directory().resolve("data/x.parquet"));
    source.refresh();
    assertThat(source.rows("count(*), count(DISTINCT n)")).containsExactly(row(2501, 2501));
  }

  @Test
  void tooMuchForARemoteTargetIsRefusedUnread() throws IOException {
    LoneSource source = new LoneSource(project().csv("a.csv", "day,n"), DAILY);
    try (RandomAccessFile file =
        new RandomAccessFile(source.project.directory().resolve("data/a.csv").toFile(), "rw")) {
      file.setLength((1L << 30) + 1);
    }
    source.countsAsEmbedded = false;
    assertThatThrownBy(source::refresh).hasMessageContainingAll("1024 MB", "table:");
    assertThatThrownBy(() -> source.changes()).hasMessageContaining("1024 MB");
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
    LoneSource source = new LoneSource(project(), DAILY + "on_removed: delete");
    Runnable first =
        () ->
            source
                .project
                .csv("a.csv", "day,n", jan(1) + ",1")
                .csv("b.csv", "day,n", jan(2) + ",2");
    first.run();
    source.refresh();
    List<List<Object>> before = List.of(row(jan(1), 1), row(jan(2), 2));
    boolean wasKilled = true;
    for (int statements = 0; wasKilled; statements++) {
      source
          .project
          .delete("data")
          .csv("a.csv", "day,n", jan(1) + ",5")
          .csv("c.csv", "day,n", jan(3) + ",3");
      List<IntervalSet> reported = new ArrayList<>();
      wasKilled = source.killAfter(statements, reported);
      boolean isVisible = !source.rows("day, n").equals(before);
      source.project.delete("data");
      first.run();
      IntervalSet undone = source.refresh();
      if (isVisible) {
        assertThat(reported).containsExactly(LoneSource.times(jan(1), jan(2), jan(3)));
        assertThat(undone).isEqualTo(reported.get(0));
      }
      assertThat(source.rows("day, n")).as("after %s statements", statements).isEqualTo(before);
    }
  }

  @Property(tries = 5)
  void reportedDaysAreThoseWhoseRowsDiffer(@ForAll long seed) {
    Random random = new Random(seed);
    LoneSource source =
        new LoneSource(project().csv("0.csv", "day,n"), DAILY + "on_removed: delete");
    source.refresh();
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
          source.project.delete("data/" + name);
          name = random.nextInt(4) + ".csv";
        }
        files.put(name, rows);
        source.project.csv(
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
      assertThat(source.refresh()).isEqualTo(LoneSource.times(days));
      assertThat(source.rows("day, n")).isEqualTo(now);
      before = now;
    }
  }

  @Test
  void theManifestStaysSmall() {
    LoneSource source = new LoneSource(project(), DAILY);
    for (int round = 0; round < 5; round++) {
      for (int file = 0; file < 100; file++) {
        source.project.csv(file + ".csv", "day,n", jan(1) + "," + round);
      }
      source.refresh();
    }
    source.changes();
    assertThat(source.rows("count(*), sum(n)")).containsExactly(row(100, 400));
    String manifest = new Places(source.project.schema()).internal("imports").sql();
    long rows =
        source.open(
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
