package dev.grainline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.cli.Main;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.Test;

/** What other users of Spark and Iceberg find in the tables. */
class SparkTablesTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";

  private static String plan(TestProject p, String select) throws SQLException {
    try (Connection connection = p.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET `spark.sql.iceberg.planning.preserve-data-grouping` = true");
      statement.execute("SET spark.sql.autoBroadcastJoinThreshold = -1");
      try (ResultSet plan = statement.executeQuery("EXPLAIN " + select)) {
        plan.next();
        return plan.getString(1);
      }
    }
  }

  @Test
  void rowsAreWrittenOnceAndLabelledAndAFailedBatchLeavesNothing() throws GitAPIException {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model("clean", COPY + "tests: [{unique: amount}]");
    String commit;
    try (Git git = Git.init().setDirectory(p.directory().toFile()).call()) {
      git.add().addFilepattern(".").call();
      commit = git.commit().setMessage("first").setSign(false).call().name();
    }
    p.call("run");
    p.csv("events/b.csv", HEADER, "1,2024-01-02 10:00:00,7,ios").call("run");
    p.call("tag", "two_days", "-s", "clean");
    String table = p.schema() + ".clean";

    List<List<Object>> snapshots =
        p.rows(
            "SELECT summary['added-records'] AS n, summary['grainline.commit'] AS c, summary['grainline.run'] AS r FROM %s.snapshots WHERE parent_id IS NOT NULL"
                .formatted(table));
    assertThat(snapshots).hasSize(2);
    for (List<Object> snapshot : snapshots) {
      assertThat(snapshot.subList(0, 2)).containsExactly("1", commit);
      assertThat(p.call("history", "clean").out()).contains((String) snapshot.get(2));
    }

    p.csv("events/c.csv", HEADER, "2,2024-01-02 11:00:00,7,web").fails(1, "run");
    assertThat(p.rows("SELECT name FROM " + table + ".refs ORDER BY 1"))
        .containsExactly(row("main"), row("two_days"));
    assertThat(p.value("SELECT count(*) FROM " + table + ".history")).isEqualTo(2L);
  }

  @Test
  void aJoinOfModelsThatAreBucketedAlikeHasNoShuffleAndTheirFilesAreSorted() throws SQLException {
    TestProject p =
        project()
            .events(
                IntStream.range(0, 40)
                    .mapToObj(i -> i + ",2024-01-01 10:00:00," + i * 17 % 40 + ",ios")
                    .toArray(String[]::new));
    String table = "materialization: table\nsql: select user_id, amount from {{source.events}} e\n";
    String buckets = "bucket_by: {columns: [user_id], buckets: 4}\n";
    p.model("plain", table).model("a", table + buckets);
    p.model("b", COPY + buckets + "sort_by: [amount desc]").call("run");

    String join = "SELECT a.amount, o.amount FROM a JOIN %s o ON a.user_id = o.user_id";
    assertThat(plan(p, join.formatted("plain"))).contains("Exchange");
    assertThat(plan(p, join.formatted("b"))).contains("Join").doesNotContain("Exchange");
    assertThat(
            p.rows(
                """
                SELECT count(DISTINCT f) AS files, count_if(amount > before) AS unsorted
                FROM (SELECT _file AS f, amount, lag(amount) OVER (PARTITION BY _file ORDER BY _pos) AS before FROM %s.b) t"""
                    .formatted(p.schema())))
        .containsExactly(row(4, 0));
  }

  @Test
  void aJoinIsBroadcastWhenItSaysSo() throws SQLException {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model(
        "users", "materialization: table\ngrain: [user_id]\nsql: select 1 as user_id, 9 as age");
    p.model(
        "seen", COPY + "join: {ref.users: {using: [user_id], columns: [age], broadcast: true}}");
    p.call("run");
    p.call("compile");
    assertThat(plan(p, p.read(".grainline/compiled/seen.sql"))).contains("BroadcastHashJoin");
  }

  @Test
  void aKilledRunLeavesMainWholeAndTheNextRunRemovesItsBranch()
      throws IOException, InterruptedException {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    // A row of 5,000 is tested for five seconds.
    p.model(
            "clean",
            COPY
                + "tests: [{expression: \"java_method('java.lang.Thread', 'sleep', CAST(amount AS bigint)) IS NOT NULL\"}]")
        .call("run");
    p.csv("events/b.csv", HEADER, "1,2024-01-01 11:00:00,5000,ios");
    String refs = "SELECT name FROM " + p.schema() + ".clean.refs";

    Process run =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "-p",
                p.directory().toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    while (run.isAlive() && p.rows(refs).size() == 1) {
      Thread.sleep(1000);
    }
    run.destroyForcibly().waitFor();
    assertThat(p.rows(refs)).hasSize(2);
    assertThat(p.table("clean", "amount")).containsExactly(row(5));

    p.call("run");
    assertThat(p.rows(refs)).containsExactly(row("main"));
    assertThat(p.table("clean", "amount")).containsExactly(row(5), row(5000));
  }
}
