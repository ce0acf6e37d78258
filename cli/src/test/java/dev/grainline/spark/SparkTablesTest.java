package dev.grainline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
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
    assertThat(p.value("SELECT count(*) FROM " + table + ".history")).isEqualTo(row(3).get(0));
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
        "seen",
        "from: source.events\njoin: {ref.users: {using: [user_id], columns: [age], broadcast: true}}");
    p.call("run");
    assertThat(plan(p, "SELECT * FROM seen")).contains("BroadcastHashJoin");
  }
}
