package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A transaction that hooks begin is committed by them, or fails them. */
class HookTransactionsTest extends Conformance {
  @BeforeEach
  void needsTransactions() {
    assume(Capability.TRANSACTIONS);
  }

  private static String say(TestProject p, int number) {
    return "insert into " + p.schema() + ".said values (" + number + ")";
  }

  private TestProject started() {
    TestProject p = project().model("other", "materialization: table\nsql: select 1 as n");
    p.call("run");
    return p.execute("CREATE TABLE said (n bigint)")
        .model("other", "materialization: table\nsql: select 2 as n");
  }

  private static TestProject hooked(TestProject p, String key, String... hooks) {
    return p.model(
        "hooked",
        "materialization: table\nsql: select 1 as n\n"
            + key
            + ":\n  - "
            + String.join("\n  - ", hooks));
  }

  private static List<List<Object>> said(TestProject p) {
    return p.rows("select n from " + p.schema() + ".said order by 1");
  }

  @Test
  void oneThatIsCommittedMaySpanHooks() {
    TestProject p = started();
    hooked(
            p,
            "after_publish",
            "begin; " + say(p, 1),
            "select 'a; begin' /* ; begin */; " + say(p, 2) + ";",
            "commit")
        .call("run");
    assertThat(said(p)).containsExactly(row(1), row(2));
  }

  @Test
  void oneThatIsLeftOpenFailsAtItsBegin() {
    TestProject p = started();
    for (String key : List.of("before_build", "after_publish")) {
      hooked(p, key, "begin", say(p, 1))
          .fails(1, "run", "--full-refresh")
          .says("hooked.yml:4", "never committed");
    }
    p.delete("models/hooked.yml")
        .settings("on_run_end: [begin, '" + say(p, 1) + "']")
        .fails(1, "run")
        .says("on_run_end", "never committed");
    assertThat(said(p)).isEmpty();
  }

  @Test
  void oneThatFailsIsUndoneAndOtherModelsAreBuilt() {
    TestProject p = started();
    hooked(
            p,
            "after_publish",
            "begin; " + say(p, 1) + "; select cast('x' || n as int) from {{this}}; commit")
        .fails(1, "run", "--threads", "1")
        .says("x1");
    assertThat(said(p)).isEmpty();
    assertThat(p.table("other", "n")).containsExactly(row(2));
  }
}
