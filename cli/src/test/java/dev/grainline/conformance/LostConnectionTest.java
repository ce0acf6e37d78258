package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A run whose link to the server is cut loses nothing, and the next one continues. */
@Timeout(600)
class LostConnectionTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";

  @Test
  void aCutBeforeOrDuringAPublishLeavesEachPartitionWhole() throws Exception {
    assume(Capability.REMOTE);
    TestProject p = project().events("1,2024-01-01 09:00:00,10,web");
    p.model("daily", "materialization: incremental\nfrom: source.events");
    p.model("total", "materialization: table\nsql: select sum(amount) as n from {{ref.daily}} d");
    p.call("run");
    try (Relay relay = new Relay()) {
      // The dead run's process is this one, so its lease has to expire.
      p.settings(
          """
          default_target: direct
          targets:
            direct: &direct {type: trino, url: '%s', catalog: iceberg, schema: %s, user: test}
            relayed: {<<: *direct, url: '%s', lease_seconds: 8, properties: {disableCompression: true}}
          """
              .formatted(TestEngine.trinoUrl(), p.schema(), relay.url()));

      p.csv("events/late.csv", HEADER, "2,2024-01-01 10:00:00,5,ios");
      runIsCut(p, relay, "MERGE INTO \\S+\"daily\"", Relay.Cut.BEFORE_IT_IS_SENT);
      assertThat(p.table("daily", "ds, amount")).containsExactly(row(jan(1), 10));
      p.call("run", "--wait", "1m");
      assertThat(p.table("total", "n")).containsExactly(row(15));

      p.csv("events/next.csv", HEADER, "1,2024-01-02 10:00:00,7,ios");
      runIsCut(p, relay, "INSERT INTO \\S+\"daily\"", Relay.Cut.BEFORE_ITS_ANSWER);
    }
    // The server goes on to commit what the run never heard of.
    List<List<Object>> all = List.of(row(jan(1), 5), row(jan(1), 10), row(jan(2), 7));
    while (!p.table("daily", "ds, amount").equals(all)) {
      Thread.sleep(500);
    }
    assertThat(p.table("total", "n")).containsExactly(row(15));

    p.call("run", "--wait", "1m");
    assertThat(p.lastRun("daily").partitions()).isEqualTo(1);
    assertThat(p.table("daily", "ds, amount")).isEqualTo(all);
    assertThat(p.table("total", "n")).containsExactly(row(22));
    assertThat(p.rows("SHOW TABLES FROM " + p.schema() + "_grainline").toString())
        .doesNotContain("staged", "lease");
  }

  private static void runIsCut(TestProject p, Relay relay, String statement, Relay.Cut when) {
    relay.cutAt(statement, when);
    CommandResult result = p.fails(1, "run", "-t", "relayed");

    assertThat(relay.mend()).as("%s", result).isTrue();
    result.says("the connection to Trino was lost", "run again").neverSays("Exception");
  }
}
