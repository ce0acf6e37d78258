package dev.grainline.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DatabasesTest extends Conformance {
  private static final String KEPT = "materialization: incremental\nfrom: source.s\ngrain: [id]";
  private static final String WHOLE = "materialization: table\nfrom: source.s";

  @Test
  void valuesKeepTheirTypesExactly() throws IOException {
    Postgres app =
        new Postgres()
            .execute(
                """
                CREATE TABLE "user" AS SELECT 9007199254740993 AS "Big One", 19.99::real AS small,
                  12345678901234567890.123456789::numeric(38,9) AS exact, 1.5::numeric AS loose,
                  true AS flag, B'101' AS bits, DATE '1500-01-01' AS old, 'ab'::bytea AS bytes,
                  TIMESTAMP '2024-03-10 02:30:00.123456' AS wall, TIMESTAMPTZ '2024-01-01 10:00+02' AS zoned,
                  ARRAY[1, NULL, 3] AS list, ARRAY[TIMESTAMP '2024-01-01 10:00'] AS times,
                  '{"a": 1.10}'::jsonb AS doc, '' AS blank, NULL::int AS missing,
                  '00000000-0000-0000-0000-000000000001'::uuid AS id""");
    TestProject p =
        app.connect(project()).source("s", "connection: app\ntable: User").model("kept", WHOLE);
    p.call("run");
    assertThat(p.rows("select columns(*)::varchar from {{ref.kept}}"))
        .containsExactly(
            row(
                "9007199254740993",
                "19.99",
                "12345678901234567890.123456789",
                "1.5000000000000000",
                "true",
                "101",
                "1500-01-01",
                "6162",
                "2024-03-10 02:30:00.123456",
                "2024-01-01 08:00:00+00",
                "[1, NULL, 3]",
                "['2024-01-01 10:00:00']",
                "{\"a\":1.10}",
                "",
                null,
                "00000000-0000-0000-0000-000000000001"));
    assertThat(p.table("kept", "typeof(big_one), typeof(exact), typeof(list)"))
        .containsExactly(row("BIGINT", "DECIMAL(38,9)", "INTEGER[]"));
    Secrets.areNotStored(p, Postgres.PASSWORD);

    p.source("s", "connection: app\nquery: select 1 / 3.0 as n;")
        .fails(1, "run")
        .says("column \"n\"", "0.333");
    p.source("s", "connection: app\nquery: select 'infinity'::date as n")
        .fails(1, "run")
        .says("infinity");
    p.source("s", "connection: app\nquery: select 1 as n, 2 as n")
        .fails(1, "run")
        .says("taken twice");
  }

  /** The old row's amount fails whenever the database computes it. */
  @Test
  void onlyTheWindowIsReadUntilABackfillAsksForMore() {
    Postgres app =
        new Postgres()
            .execute(
                """
                CREATE TABLE t (id int, day date, n int, doc jsonb DEFAULT '{"a": 1}');
                INSERT INTO t VALUES (1, '2024-01-01', 1), (2, '2024-01-05', 1), (3, '2024-01-20', 1)""");
    TestProject p =
        app.connect(project())
            .source(
                "s",
                "connection: app\nquery: select id, day, 10 / n as amount from t where doc ? 'a' -- all\ntime: day")
            .model("kept", KEPT);
    p.call("run");
    app.execute("UPDATE t SET n = CASE id WHEN 1 THEN 0 ELSE 2 END");
    p.call("run");
    assertThat(p.table("kept", "id, amount")).containsExactly(row(1, 10), row(2, 10), row(3, 5));
    p.call("backfill", "--from", jan(5), "--to", jan(5));
    assertThat(p.table("kept", "id, amount")).containsExactly(row(1, 10), row(2, 5), row(3, 5));
    p.fails(1, "backfill", "--from", jan(1), "--to", jan(1)).says("division by zero");
    assertThat(p.rows("select count(*) from {{source.s}}")).containsExactly(row(3));
  }

  @Test
  void overwrittenRowsAreLoggedAndErasedOnesStayOut() {
    Postgres app =
        new Postgres()
            .execute(
                """
                CREATE TABLE t (id int, tier text, changed timestamp);
                INSERT INTO t VALUES (1, 'tin', '2024-01-01 10:00'), (2, 'tin', '2024-01-01 11:00')""");
    TestProject p =
        app.connect(project())
            .source(
                "s",
                "connection: app\ntable: t\nupdated_at: changed\ncolumns: {id: {entity: user}}")
            .source("now", "connection: app\ntable: t\ncolumns: {id: {entity: user}}")
            .model("tiers", "materialization: scd2\nfrom: source.s\ngrain: [id]\nfeed: changes")
            .model("latest", "materialization: table\nfrom: source.now");
    p.call("run");
    app.execute("UPDATE t SET tier = 'gold', changed = '2024-01-02 10:00' WHERE id = 1");
    p.call("status");
    p.call("run");
    assertThat(p.table("tiers", "id, tier"))
        .containsExactly(row(1, "gold"), row(1, "tin"), row(2, "tin"));
    assertThat(p.table("latest", "id, tier")).containsExactly(row(1, "gold"), row(2, "tin"));
    p.call("erase", "--entity", "user", "--key", "2");
    assertThat(p.rows("select id from {{source.now}}")).containsExactly(row(1));
    assertThat(p.table("latest", "id")).containsExactly(row(1));
    p.call("run").neverSays("read");
    assertThat(p.table("tiers", "id, tier")).containsExactly(row(1, "gold"), row(1, "tin"));
    p.model("latest", "materialization: table\nfrom: source.now\nwhere: id > 0");
    p.call("run", "--env", "pr").neverSays("source.now: read");
  }

  @Test
  void aPasswordIsInNoMessage() {
    Postgres app = new Postgres();
    TestProject p =
        app.connect(project()).source("s", "connection: app\ntable: t").model("kept", WHOLE);
    p.fails(1, "run").says("the table t cannot be read", "does not exist");
    p.env("DB_PASSWORD", "wrong-word")
        .fails(1, "run")
        .says("authentication")
        .neverSays("wrong-word");
    for (String url :
        List.of(
            app.url() + "&password=wrong-word",
            app.url().replace("?", "/x?password=wrong-word&"))) {
      p.settings("connections: {app: {type: jdbc, url: '" + url + "'}}")
          .fails(1, "run")
          .neverSays("wrong-word");
    }
  }

  @Test
  void anotherDriverIsFoundByItsAddress() throws SQLException {
    TestProject p = project();
    String url = "jdbc:duckdb:" + p.directory().resolve("other.duckdb");
    Consumer<String> connect =
        to -> p.settings("connections: {app: {type: jdbc, url: '" + to + "'}}");
    connect.accept(url);
    p.source("s", "connection: app\ntable: t\ntime: seen").model("kept", KEPT);
    for (String sql :
        List.of(
            "CREATE TABLE t AS SELECT 1 AS id, TIMESTAMP '2024-01-01 10:00:00' AS seen",
            "INSERT INTO t VALUES (2, '2024-01-02 10:00:00')")) {
      try (Connection other = DriverManager.getConnection(url);
          Statement statement = other.createStatement()) {
        statement.execute(sql);
      }
      p.call("run");
    }
    assertThat(p.table("kept", "id, ds")).containsExactly(row(1, jan(1)), row(2, jan(2)));
    connect.accept("jdbc:other://127.0.0.1/db");
    p.fails(1, "run").says("jdbc:other:", "drivers");
  }

  @Test
  void mistakesAreFoundWithoutConnecting() {
    TestProject p =
        project()
            .settings("connections: {app: {type: jdbc, url: '${URL}'}}")
            .source("s", "connection: app\nquery: select 1 as id")
            .model("kept", WHOLE);
    p.call("compile");
    p.fails(1, "run").says("needs the environment variable URL");
    p.source("s", "connection: apq\ntable: t")
        .fails(2, "compile")
        .says("no connection \"apq\"", "app");
    p.source("s", "query: select 1").fails(2, "compile").says("needs a connection");
    p.source("s", "connection: app\npath: data").fails(2, "compile").says("table: or query:");
    p.source("s", "path: gs://b/x").fails(2, "compile").says("gs://", "s3://");
    p.source("s", "path: s3://k:hush@b/x").fails(2, "compile").neverSays("hush");
    p.settings("connections: {app: {type: jdbc, url: 'x:hush', pasword: hush}}")
        .fails(2, "compile")
        .says("password")
        .neverSays("hush");
  }
}
