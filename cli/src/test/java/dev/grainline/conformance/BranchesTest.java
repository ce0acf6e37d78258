package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Rows that are written to a branch reach main whole, or never. */
class BranchesTest extends Conformance {
  @Test
  void aKillLeavesMainWholeAndTheNextRunRemovesTheBranch() {
    assume(Capability.BRANCHES);
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model(
        "clean", "materialization: incremental\nfrom: source.events\ntests: [{unique: amount}]");
    p.call("run");
    String branches = "SELECT name FROM " + p.schema() + ".clean.refs";

    try (Driver driver = new Driver(p, Faults.Mode.NATIVE)) {
      p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-01 11:00:00,7,ios");
      List<List<Object>> left = List.of();
      for (int killAt = 0; left.size() < 2; killAt += 2) {
        assertThat(driver.run(Driver::everything, killAt).outcome()).isEmpty();
        left = p.rows(branches);
      }
      assertThat(p.table("clean", "amount")).containsExactly(row(5));
      driver.catchUp();
    }
    assertThat(p.rows(branches)).containsExactly(row("main"));
    assertThat(p.table("clean", "amount")).containsExactly(row(5), row(7));
  }
}
