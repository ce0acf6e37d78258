package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code erase}: the entity goes from everywhere, and stays gone. */
class ErasureTest extends Conformance {
  private static final String GONE = "zq7gone";
  private static final String HEADER = "who,seen_at,amount";
  private static final String COLUMNS =
      "columns: {who: {type: varchar, entity: user}, seen_at: timestamp, amount: int}\n";
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";
  private static final String TOTALS =
      "materialization: cumulative\nfrom: ref.clean\ngrain: [person]\ncolumns: {spend: {agg: sum, of: amount}}";
  private static final String CLEAN = COPY + "select: {person: who, amount: amount}\n";
  private static final String DAILY =
      """
      materialization: rollup
      from: ref.clean
      grain: []
      columns: {spend: {agg: sum, of: amount}, people: {agg: set, of: person}}
      """;

  private static CommandResult erase(TestProject p) {
    return p.call("erase", "--entity", "user", "--key", GONE).neverSays(GONE);
  }

  /** Logs, results and, where the warehouse is a file, its every byte. */
  private static void assertNoFileHoldsTheKey(TestProject p) throws IOException {
    try (Stream<Path> files = Files.walk(p.directory().resolve(".grainline"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(GONE))
            .as("%s", file)
            .isFalse();
      }
    }
  }

  private TestProject table(String keys) {
    TestProject p =
        project().at("2024-01-06T06:00:00Z").source("events", "table: raw\n" + keys + COLUMNS);
    return p.execute(
        "CREATE TABLE raw (who varchar, seen_at timestamp, amount int)",
        """
        INSERT INTO raw VALUES ('ann', TIMESTAMP '2024-01-01 10:00:00', 1), ('%1$s', TIMESTAMP '2024-01-01 11:00:00', 10),
          ('%1$s', TIMESTAMP '2024-01-04 11:00:00', 20), ('ann', TIMESTAMP '2024-01-04 12:00:00', 2)"""
            .formatted(GONE));
  }

  @Test
  void erasesImportsRejectsAndModelsAndKeepsReimportsClean() throws IOException {
    TestProject p =
        project()
            .source(
                "events", "path: data/*.csv\ntime: seen_at\non_bad_row: quarantine\n" + COLUMNS);
    List<String> lines =
        new ArrayList<>(
            List.of(
                HEADER,
                "ann,2024-01-01 10:00:00,1",
                GONE + ",2024-01-01 11:00:00,10",
                GONE + ",2024-01-02 11:00:00,oops",
                "stray," + GONE + ",2024-01-02 11:00:00,5",
                "bob,2024-01-02 11:00:00,oops",
                "ann,2024-01-03 11:00:00,2"));
    p.csv("a.csv", lines)
        .model("clean", CLEAN)
        .model("totals", TOTALS)
        .model("daily", DAILY)
        .call("run");

    p.call("erase", "--entity", "user", "--key", GONE, "--dry-run")
        .says("totals", "2024-01-01..2024-01-03", "daily");
    assertThat(p.table("totals", "count(*)")).containsExactly(row(6));

    erase(p).says("your files data/*.csv");
    assertNoFileHoldsTheKey(p);
    assertThat(p.table("totals", "person, spend"))
        .containsExactly(row("ann", 1), row("ann", 1), row("ann", 3));
    assertThat(p.table("daily", "spend, people"))
        .containsExactly(row(1, List.of("ann")), row(2, List.of("ann")));
    assertThat(p.rows("SELECT line FROM {{source.events__rejects}} t")).containsExactly(row(6));
    if (has(Capability.TABLE_VERSIONS)) {
      String run =
          Rows.parse(p.call("history", "totals", "--format", "json").out())
              .get(0)
              .get(0)
              .toString();
      p.fails(2, "rollback", "totals", "--to", run).says("erased");
    }

    lines.add(GONE + ",2024-01-03 12:00:00,7");
    p.csv("a.csv", lines).call("run").neverSays(GONE);
    assertThat(p.lastRun("clean").partitions()).isZero();
    assertThat(p.rows("SELECT line FROM {{source.events__rejects}} t")).containsExactly(row(6));
    assertNoFileHoldsTheKey(p);
  }

  @Test
  void reachesHistoryWhoseInputHasExpiredAndFiltersTheUsersTable() {
    TestProject p = table("time: seen_at\n");
    p.model("clean", CLEAN + "retention: 1 day").model("totals", TOTALS).model("daily", DAILY);
    p.model("everyone", "sql: select who from {{source.events}} e").call("run");

    erase(p).says("your table raw", "daily, 2024-01-01");
    assertThat(p.table("totals", "distinct person")).containsExactly(row("ann"));
    assertThat(p.table("everyone", "distinct who")).containsExactly(row("ann"));
    assertThat(p.table("daily", "ds, spend, people"))
        .containsExactly(row(jan(1), 11, List.of("ann")), row(jan(4), 2, List.of("ann")));

    p.call("backfill", "-s", "clean", "--from", jan(4), "--to", jan(4));
    assertThat(p.table("clean", "person")).containsExactly(row("ann"));
    assertThat(p.value("SELECT count(*) FROM " + p.schema() + ".raw")).isEqualTo(4L);
  }

  @Test
  void capturesAndHistoriesStayCleanAndForwardHistoryIsNotRecomputed() {
    TestProject p = table("updated_at: seen_at\n");
    p.model("latest", "materialization: scd1\nfrom: source.events\nfeed: changes\ngrain: [who]");
    p.model("kept", COPY + "on_change: forward").call("run");
    p.model("kept", COPY + "on_change: forward\nselect: {who: who, amount: amount * 100}")
        .call("run");

    erase(p);
    p.execute("INSERT INTO raw VALUES ('" + GONE + "', TIMESTAMP '2024-01-04 13:00:00', 5)")
        .call("run");
    assertThat(p.table("kept", "who, amount")).containsExactly(row("ann", 1), row("ann", 2));
    assertThat(p.rows("SELECT DISTINCT who FROM " + p.schema() + ".latest__history"))
        .containsExactly(row("ann"));
    assertThat(p.rows("SELECT DISTINCT who FROM {{source.events}} t")).containsExactly(row("ann"));
  }

  @Test
  void anEntityThatAModelDeclaresLeavesItsObservations() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p =
        project()
            .at("2024-01-02T06:00:00Z")
            .source("people", "path: data/people.csv\ncolumns: {id: int}");
    p.csv("people.csv", "id,city", "1,Oslo", "42,Rome", "43,Bern");
    p.model(
        "homes",
        """
        materialization: scd2
        from: source.people
        select: {person: id, city: city}
        grain: [person]
        columns: {person: {entity: user}}
        """);
    p.call("run");
    p.write("keys.csv", "\uFEFFperson\r\n042\r\n\r\n\"43\"\r\n");
    p.call("erase", "--entity", "user", "--keys-from", "keys.csv")
        .says("2 keys", "source.people: it may hold");
    p.at("2024-01-03T06:00:00Z").call("run");

    assertThat(p.table("homes", "person")).containsExactly(row(1));
    assertThat(p.rows("SELECT id FROM " + p.schema() + "_grainline.observed_model_homes"))
        .containsExactly(row(1), row(1));
    p.fails(2, "erase", "--entity", "user", "--key", GONE)
        .says("not a whole number")
        .neverSays(GONE);
    p.fails(2, "erase", "--entity", "usr", "--key", "1").says("did you mean \"user\"");
    p.fails(2, "erase", "--entity", "user").says("no key");
  }

  @Test
  void dropsAnUnfinishedRebuildAndAppliesNoEdit() {
    TestProject p = table("time: seen_at\n").model("clean", CLEAN);
    p.call("run");
    p.model("clean", CLEAN + "where: amount > 0\ntests: [{expression: amount < 20}]")
        .fails(1, "run");

    p.fails(1, "erase", "--entity", "user", "--key", GONE)
        .says("clean__rebuild", "could not be restated");
    assertThat(p.table("clean", "distinct person")).containsExactly(row("ann"));
    p.fails(1, "sql", "SELECT * FROM " + p.schema() + ".clean__rebuild");
    p.call("run");
    erase(p).says("leave rows out");
  }

  @Test
  void followsAKeyThatSqlRenames() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p =
        project()
            .at("2024-01-02T06:00:00Z")
            .csv("people.csv", "who,city", "ann,Oslo", GONE + ",Rome");
    p.source("people", "path: data/people.csv\ncolumns: {who: {entity: user}}");
    p.model(
            "homes",
            "materialization: scd2\ngrain: [person]\nsql: select who as person, city from {{source.people}} p")
        .call("run");
    erase(p).neverSays("what it observed");
    assertThat(p.table("homes", "person")).containsExactly(row("ann"));
  }

  @Test
  void namesObservationsIntoWhichTheKeyCannotBeTraced() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p =
        project()
            .at("2024-01-02T06:00:00Z")
            .csv("people.csv", "who,city", "ann,Oslo", GONE + ",Rome");
    p.source("people", "path: data/people.csv\ncolumns: {who: {entity: user}}");
    String homes =
        "materialization: scd2\ngrain: [person]\nsql: select who || '' as person, city from {{source.people}} p\n";
    p.model("homes", homes).call("run");
    erase(p).says("homes: what it observed stays");

    p.model("homes", homes + "columns: {person: {entity: user}}");
    erase(p).neverSays("what it observed");
    assertThat(p.table("homes", "person")).containsExactly(row("ann"));
  }

  @Test
  void findsTheKeyUnderTheNameThatItWasStoredBy() {
    TestProject p =
        project(TestEngine.DUCKDB).source("events", "path: data/*.csv\ntime: seen_at\n" + COLUMNS);
    p.csv("a.csv", HEADER, "ann,2024-01-01 10:00:00,1", GONE + ",2024-01-01 11:00:00,10");
    p.model("copy", COPY).model("clean", CLEAN).model("totals", TOTALS).call("run");
    p.source("events", p.read("sources/events.yml").replace("who: {", "login: {aliases: [who], "));
    p.model("clean", CLEAN.replace("who", "login")).model("totals", TOTALS);

    p.fails(1, "erase", "--entity", "user", "--key", GONE).says("could not be restated");

    assertThat(p.rows("SELECT who FROM {{source.events}} t")).containsExactly(row("ann"));
    assertThat(p.table("copy", "who")).containsExactly(row("ann"));
    assertThat(p.table("totals", "person")).containsExactly(row("ann"));
    p.call("run");
    p.csv("b.csv", HEADER, "bob,2024-01-01 12:00:00,5").call("run");
    p.model("clean", p.read("models/clean.yml").replace("person", "member"));
    p.model("totals", TOTALS.replace("person", "member"));

    p.fails(1, "erase", "--entity", "user", "--key", "bob");

    assertThat(p.table("clean", "person")).containsExactly(row("ann"));
    assertThat(p.table("totals", "person")).containsExactly(row("ann"));
  }

  @Test
  void reachesEnvironments() throws IOException {
    TestProject p = project().source("events", "path: data/*.csv\ntime: seen_at\n" + COLUMNS);
    p.csv("a.csv", HEADER, "ann,2024-01-01 10:00:00,1", GONE + ",2024-01-01 11:00:00,10");
    p.model("clean", CLEAN).call("run");
    p.model("daily", DAILY).model("branch", COPY + "select: {login: who}");
    p.call("run", "--env", "trial");
    p.delete("models/branch.yml");
    String trial = p.schema() + "_env_trial.";
    p.call("erase", "--entity", "user", "--key", GONE, "--dry-run").says(trial + "branch");
    erase(p).says(trial + "daily");
    assertThat(p.rows("SELECT spend, people, login FROM %1$sdaily, %1$sbranch".formatted(trial)))
        .containsExactly(row(1, List.of("ann"), "ann"));
    assertNoFileHoldsTheKey(p);
  }

  @Test
  void reachesWhatWasRemovedOrDisabled() throws IOException {
    TestProject p = project(TestEngine.DUCKDB);
    String source = "path: data/*.csv\ntime: seen_at\non_bad_row: quarantine\n" + COLUMNS;
    p.source("events", source).source("former", source);
    p.csv(
        "a.csv",
        HEADER,
        "ann,2024-01-01 10:00:00,1",
        GONE + ",2024-01-01 11:00:00,10",
        "x," + GONE + ",1,2");
    p.model("copy", COPY).model("clean", CLEAN).model("daily", DAILY).call("run");
    p.delete("models/clean.yml").delete("models/daily.yml").delete("sources/former.yml");
    erase(p.model("copy", COPY + "enabled: false")).says("main.daily: ", "--prune");
    assertThat(p.rows("SELECT who, person, people FROM copy, clean, daily"))
        .containsExactly(row("ann", "ann", List.of("ann")));
    assertNoFileHoldsTheKey(p);
  }

  @Test
  void onlyReportsANumberThatMayBeTheKeyOfARemovedModel() {
    TestProject p = project(TestEngine.DUCKDB);
    p.source("events", "path: data/*.csv\ntime: seen_at\n" + COLUMNS.replace("varchar", "int"));
    p.csv("a.csv", HEADER, "1,2024-01-01 10:00:00,42", "42,2024-01-01 11:00:00,10");
    p.model("copy", COPY).model("clean", CLEAN).call("run");
    p.delete("models/copy.yml").delete("models/clean.yml");
    p.call("erase", "--entity", "user", "--key", "42").says("main.clean: its column person");
    assertThat(p.rows("SELECT who, amount FROM copy")).containsExactly(row(1, 42));
    assertThat(p.value("SELECT count(*) FROM clean")).isEqualTo(2L);
  }

  @Test
  void namesAColumnThatMayHaveBeenTheKey() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p = table("time: seen_at\n").model("kept", CLEAN + "on_change: forward");
    p.call("run");
    String renamed = CLEAN.replace("person", "member") + "on_change: forward\n";
    p.model("kept", renamed).call("run");

    erase(p).says("in the column person");
    p.model("kept", renamed + "columns: {person: {entity: user}}");
    erase(p).neverSays("in the column person");

    assertThat(p.table("kept", "distinct person")).containsExactly(row("ann"));
  }
}
