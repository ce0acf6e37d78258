package dev.grainline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a PostgreSQL user expects beyond the conformance suite. */
class PostgresTargetTest extends Conformance {
  private static final String DAILY =
      "materialization: %s\nfrom: source.events\nselect: {user_id: user_id, seen_at: seen_at, %s}\n";

  private TestProject events() {
    return project().events("1,2024-01-01 09:00:00,10,web", "2,2024-01-02 09:00:00,5,ios");
  }

  private static Connection analyst(TestProject p) throws SQLException {
    Connection connection =
        DriverManager.getConnection(TestEngine.postgresUrl(), "analyst", "test-analyst-secret");
    connection.setSchema(p.schema());
    return connection;
  }

  private static String ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) && statement.getResultSet().next()
          ? statement.getResultSet().getString(1)
          : "";
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"incremental", "table", "view"})
  void aUsersViewsSurviveARebuildOrStopIt(String kind) throws SQLException {
    TestProject p =
        events().model("daily", DAILY.formatted(kind, "amount: amount, device: device"));
    p.model("between", "sql: select * from {{ref.daily}}").call("run");
    p.execute(
        "CREATE VIEW mine WITH (security_barrier) AS SELECT sum(amount) AS n FROM daily",
        "CREATE VIEW top AS SELECT n + (SELECT max(amount) FROM \"between\") AS n FROM mine",
        "COMMENT ON VIEW top IS 'kept'",
        "GRANT USAGE ON SCHEMA " + p.schema() + " TO analyst",
        "GRANT SELECT ON top TO analyst");

    p.model("daily", DAILY.formatted(kind, "extra: '1', amount: 'cast(amount * 2 as bigint)'"))
        .call("run");
    try (Connection analyst = analyst(p)) {
      assertThat(ask(analyst, "SELECT n FROM top")).isEqualTo("50");
      assertThat(ask(analyst, "SELECT obj_description('top'::regclass)")).isEqualTo("kept");
      assertThat(ask(analyst, "SELECT reloptions FROM pg_class WHERE oid = 'mine'::regclass"))
          .contains("security_barrier");

      p.model("daily", DAILY.formatted(kind, "extra: '2'"));
      p.fails(1, "run").says(p.schema() + ".mine", "amount");
      p.execute(
          "DROP VIEW top",
          "DROP VIEW mine",
          "CREATE VIEW far AS SELECT sum(amount) FROM \"between\"");
      p.fails(1, "run").says(p.schema() + ".far", "amount");
    }
    assertThat(p.value("SELECT sum FROM far")).isEqualTo(row(30).get(0));
    p.execute("DROP VIEW far").call("run");
    assertThat(p.table("between", "user_id, extra")).containsExactly(row(1, 2), row(2, 2));
  }

  @Test
  void aChangedCollationReachesTheReadersOfItsColumn() {
    String table = "materialization: table\nsql: |\n  select ";
    TestProject p =
        project().model("reader", table + "pg_collation_for(word) as name from {{ref.stored}} s");
    for (String name : new String[] {"\"C\"", "\"POSIX\""}) {

      p.model("stored", table + "cast('a' as text) collate %1$s as word".formatted(name))
          .call("run");
      assertThat(p.table("reader", "name", "true")).containsExactly(row(name));
    }
  }

  @Test
  void aTableWithSomeoneElsesViewOrAPolicyIsChangedInPlace() throws SQLException {
    String granted = "grants: {select: [analyst]}\n";
    TestProject p =
        events()
            .model(
                "daily",
                granted + DAILY.formatted("incremental", "amount: amount, device: device"));
    p.call("run");
    p.execute(
        "GRANT CREATE ON SCHEMA " + p.schema() + " TO analyst",
        "ALTER TABLE daily ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own ON daily USING (user_id = 1)");
    try (Connection analyst = analyst(p)) {
      ask(analyst, "CREATE VIEW theirs AS SELECT sum(amount) FROM daily");
      p.model("daily", granted + DAILY.formatted("incremental", "amount: amount * 2, extra: '1'"))
          .call("run");
      assertThat(ask(analyst, "TABLE theirs")).isEqualTo("20");

      p.model("daily", granted + DAILY.formatted("incremental", "extra: '1'"));
      p.fails(1, "run").says("theirs");
      assertThat(ask(analyst, "TABLE theirs")).isEqualTo("20");
    }
  }

  @Test
  void grantsCommentsAndIndexesFollowTheFile() throws SQLException {
    String keys =
        "description: It's daily.\ncolumns: {amount: {description: Cents.}}\nindexes: [[User_id, amount]]\ngrants: {select: [analyst]}\n";
    TestProject p =
        events().model("daily", keys + DAILY.formatted("incremental", "amount: amount"));
    String indexes =
        "SELECT regexp_replace(indexdef, '.* USING btree ', '') FROM pg_indexes WHERE tablename = 'daily' AND schemaname = current_schema ORDER BY 1";
    p.call("run");
    p.model("daily", keys + DAILY.formatted("incremental", "amount: amount + 1")).call("run");
    try (Connection analyst = analyst(p)) {
      assertThat(ask(analyst, "SELECT sum(amount) FROM daily")).isEqualTo("17");
      assertThat(
              ask(
                  analyst,
                  "SELECT obj_description('daily'::regclass) || col_description('daily'::regclass, 3)"))
          .isEqualTo("It's daily.Cents.");
      assertThat(p.rows(indexes)).containsExactly(row("(ds)"), row("(user_id, amount)"));
      assertThatThrownBy(() -> ask(analyst, "DELETE FROM daily"))
          .hasMessageContaining("permission denied");

      p.model("daily", DAILY.formatted("incremental", "amount: amount + 2")).call("run");
      assertThatThrownBy(() -> ask(analyst, "TABLE daily"))
          .hasMessageContaining("permission denied");
      assertThat(p.rows(indexes)).containsExactly(row("(ds)"));
    }
  }

  @Test
  void aPromotionIsOneTransactionAndKeepsGrantsCommentsAndTypes() throws SQLException {
    String keys = "description: It's daily.\ngrants: {select: [analyst]}\n";
    TestProject p = events().model("first", DAILY.formatted("table", "amount: amount"));
    p.model("second", keys + DAILY.formatted("incremental", "amount: amount")).call("run");
    p.execute("CREATE VIEW mine AS SELECT amount FROM second");
    p.model("first", DAILY.formatted("table", "amount: amount + 1"));
    p.model("second", keys + DAILY.formatted("incremental", "cents: amount * 100"));
    p.model(
        "packed",
        "materialization: nested\nfrom: source.events\ngrain: [user_id]\nselect: {user_id: user_id, amount: amount, device: device}\nnest: {as: items, columns: [amount, device], order_by: [amount]}");
    p.call("run", "--env", "trial");

    p.fails(1, "promote", "--env", "trial").says("mine");
    assertThat(p.table("first", "amount")).containsExactly(row(5), row(10));
    p.execute("DROP VIEW mine").call("promote", "--env", "trial");
    p.call("maintain", "--drop-env", "trial");

    assertThat(p.table("first", "amount")).containsExactly(row(6), row(11));
    assertThat(p.table("packed", "(items[1]).device")).containsExactly(row("ios"), row("web"));
    try (Connection analyst = analyst(p)) {
      assertThat(
              ask(analyst, "SELECT sum(cents) || obj_description('second'::regclass) FROM second"))
          .isEqualTo("1500It's daily.");
    }
  }

  @Test
  void namesPast63BytesStayApart() {
    String name = "a_model_whose_name_is_a_good_deal_longer_than_the_server_would_allow";
    String column = name.replace("model", "column");
    TestProject p = events();
    for (String end : List.of("_one", "_two")) {
      p.model(
          name + end,
          """
          materialization: cumulative
          from: source.events
          grain: [user_id]
          columns:
            %1$s_x: {agg: avg, of: amount}
            %1$s_y: {agg: avg, of: amount * %2$s}
          """
              .formatted(column, end.equals("_one") ? 2 : 3));
    }
    p.model(
        "reader",
        "materialization: table\nsql: select max(%s_y) as y from {{ref.%s_two}}"
            .formatted(column, name));
    p.call("run", "--date", jan(1));
    p.call("run");
    assertThat(p.table(name + "_one", column + "_x, " + column + "_y", "ds = DATE '2024-01-02'"))
        .containsExactly(row(5, 10), row(10, 20));
    assertThat(p.table("reader", "y")).containsExactly(row(30));
    assertThat(p.call("sql", "SELECT * FROM {{ref." + name + "_one}}", "--format", "csv").out())
        .contains(column + "_y,");
    p.call("run");
    assertThat(p.lastRun(name + "_one").partitions()).isZero();
  }

  @Test
  void aNumericKeepsEveryDigitAndAnOperatorItsQuestionMark() {
    TestProject p = events();
    p.model(
        "thirds",
        DAILY.formatted(
            "incremental",
            "part: amount * 0.000000000000000000000000000000000000000007, has: \"jsonb_build_object(device, 1) ? 'web'\""));
    p.model(
        "total",
        "materialization: rollup\nfrom: ref.thirds\npartition: none\ngrain: []\ncolumns: {n: {agg: sum, of: part}, web: {agg: count, where: has}}");
    p.call("run");
    assertThat(p.table("total", "n * 1e42, web")).containsExactly(row(105, 1));
  }

  @Test
  void aUsersCompositeTypeMixesWithWhatIsStored() {
    TestProject p = events().model("first", "from: source.events");
    p.call("run");
    p.execute(
        "CREATE TYPE address AS (city varchar(9), extra json)",
        """
        CREATE TABLE homes AS SELECT 1 AS id, DATE '2024-01-01' + n AS seen, CAST(ROW(city, '{}') AS address) AS home
        FROM (VALUES (0, 'Oslo'), (1, 'Rome')) AS v (n, city)""");
    String kind = "materialization: %s\nfrom: source.homes\ngrain: [id]\n%s";
    p.source("homes", "table: homes\ntime: seen")
        .source("log", "table: homes\nupdated_at: seen")
        .model("logged", "from: source.log")
        .model("history", kind.formatted("scd2", "feed: full"))
        .model("once", kind.formatted("deduped", ""))
        .model("latest", kind.formatted("cumulative", "columns: {homes: {agg: set, of: home}}"))
        .model(
            "joined",
            kind.formatted(
                "stitched",
                "within: 1 hour\ncolumns: {other: {from: source.homes, agg: last, of: home}}"))
        .model("copied", "materialization: table\nsql: select * from {{source.homes}}");
    p.call("run", "--date", jan(1));
    p.call("run");
    p.call("verify");
    assertThat(p.table("history", "(home).city, is_current"))
        .containsExactly(row("Oslo", false), row("Rome", true));
    assertThat(p.table("latest", "cardinality(homes)")).containsExactly(row(1), row(2));
    assertThat(p.table("joined", "(other).city")).contains(row("Oslo"));
    assertThat(p.table("logged", "(home).city")).containsExactly(row("Oslo"), row("Rome"));
  }

  @Test
  void anEnvironmentsRowsMixWithProductions() {
    String nested =
        "materialization: nested\nfrom: source.events\ngrain: [user_id]\nnest: {as: seen, columns: [seen_at, amount, device]}\n";
    TestProject p = events().model("kept", nested).model("edited", nested);
    p.model(
        "both",
        "materialization: table\nsql: select seen from {{ref.kept}} union select seen from {{ref.edited}}");
    p.call("run");
    p.model("edited", nested + "where: amount > 5").call("run", "--env", "pr");
    assertThat(p.call("diff", "--env", "pr", "--format", "csv").out())
        .contains("edited,removed,,1", "edited,unchanged,,1", "both,unchanged,,2");
  }

  @Test
  void aSketchCountsEqualValuesOnce() {
    TestProject p = events();
    p.model(
        "counts",
        """
        materialization: rollup
        partition: none
        grain: []
        sql: |
          select n, cast(span as interval) as span, cast(zero as float8) as zero, jsonb_build_array(n) as doc, jsonb_build_array(cast(n as text)) as words
          from (values (1.0, '1 day', '0'), (1.00, '24 hours', '-0'), (1, '1 day', '0'), (-1, '1 day', '0'), (10, '1 hour', '-0.05'), (1.010, '1 day', '0.05'), (1.01, '1 day', '0')) as v (n, span, zero)
        columns:
          numbers: {agg: count_distinct, of: n, store: sketch}
          spans: {agg: count_distinct, of: span, store: sketch}
          zeros: {agg: count_distinct, of: zero, store: sketch}
          docs: {agg: count_distinct, of: doc, store: sketch}
          texts: {agg: count_distinct, of: words, store: sketch}
        """);
    p.call("run");
    assertThat(p.table("counts", "numbers, spans, zeros, docs, texts"))
        .containsExactly(row(4, 2, 3, 4, 7));
  }

  @Test
  void aReaderIsNeverKeptWaitingByABuildAndALostSessionFreesTheTarget() throws Exception {
    TestProject p = events().model("daily", DAILY.formatted("table", "amount: amount"));
    p.call("run");
    String slow = "grainline_slow_" + p.schema();
    p.model(
        "daily",
        DAILY.formatted(
            "table", "amount: \"amount + length('%s' || pg_sleep(300))\"".formatted(slow)));
    CompletableFuture<?> run =
        CompletableFuture.runAsync(() -> p.fails(1, "run").neverSays("Exception"));
    String building =
        " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%" + slow + "%'";
    try (Connection reader = p.connect()) {
      while (ask(reader, "SELECT pid" + building).isEmpty() && !run.isDone()) {
        Thread.sleep(20);
      }
      ask(reader, "SET lock_timeout = 1000");
      assertThat(ask(reader, "SELECT sum(amount) FROM daily")).isEqualTo("15");
      p.fails(4, "run").says("--wait");
      ask(reader, "SELECT pg_terminate_backend(pid)" + building);
    }
    run.join();
    p.model("daily", DAILY.formatted("table", "amount: amount + 1")).call("run");
    assertThat(p.table("daily", "amount")).containsExactly(row(6), row(11));
  }

  @Test
  void anotherEnginesSyntaxIsRefusedByCompile() {
    TestProject p = events();
    p.model(
        "fine",
        "sql: select 'qualify x(1) over' as qualify, cast(1 as double precision) as double, 2 * replace('1', '1', '2')::int as n");
    p.model(
        "ranked",
        "sql: |\n  select cast(amount as double) as x from {{source.events}}\n  qualify row_number() over () = 1");
    p.fails(2, "compile")
        .says("ranked.yml:3:3", "postgres has no QUALIFY", "subquery", "double precision")
        .neverSays("fine.yml");
  }

  @Test
  void aRefusedLoginNamesItsPlaceAndNoSecret() {
    String target = "targets: {t: {type: postgres, schema: s, url: '%s'%s}}";
    TestProject p = project().model("one", "sql: select 1 as n");
    p.settings(target.formatted(TestEngine.postgresUrl() + "?password=hunter2", ", user: builder"));
    p.fails(1, "run")
        .says("grainline.yml:3", "password authentication failed")
        .neverSays("hunter2");
    p.settings(target.formatted(TestEngine.postgresUrl().replace("//", "//builder:hunter2@"), ""));
    p.fails(2, "run").says("jdbc:postgresql://HOST:PORT/DATABASE").neverSays("hunter2");
  }

  @Test
  void aQueryCannotWrite() {
    TestProject p = events().model("daily", DAILY.formatted("table", "amount: amount"));
    p.call("run");
    p.fails(1, "sql", "WITH gone AS (DELETE FROM daily RETURNING 1) SELECT * FROM gone")
        .says("read-only");
    assertThat(p.table("daily", "amount")).containsExactly(row(5), row(10));
  }
}
