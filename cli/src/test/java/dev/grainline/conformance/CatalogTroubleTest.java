package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The site's data tells of each failure, of what waits for it, and of each warning that stands. */
class CatalogTroubleTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String DAILY = "materialization: incremental\nfrom: ";

  private static String of(TestProject p, String id, String key) {
    return String.valueOf(CatalogTest.node(p, id).get(key));
  }

  @Test
  void aFailedImportHoldsItsReadersBackUntilItIsMended() {
    TestProject p =
        project()
            .events("1,2024-01-01 10:00:00,5,ios")
            .model("daily", DAILY + "source.events")
            .model("seen", "from: ref.daily");
    p.call("run");
    p.csv("events/b.csv", HEADER, "1,2024-01-02 10:00:00,three,web").fails(1, "run");
    p.call("docs");
    assertThat(of(p, "source.events", "failure"))
        .contains("data/events/b.csv:2", "amount", "is not a")
        .doesNotContain("three");
    assertThat(of(p, "ref.daily", "held_by")).isEqualTo("[{\"id\":\"source.events\"}]");
    assertThat(of(p, "ref.seen", "state")).isEqualTo("\"held\"");
    p.csv("events/b.csv", HEADER, "1,2024-01-02 10:00:00,3,web").call("run");
    p.call("docs");
    assertThat(p.read(".grainline/site/index.html")).doesNotContain("\"held_by\"", "\"failure\":");
  }

  @Test
  void eachModelThatWaitsNamesTheFailureBehindIt() {
    TestProject p =
        project()
            .events("1,2024-01-01 10:00:00,5,secret", "1,2024-01-02 10:00:00,70,ios")
            .model(
                "small", DAILY + "source.events\ncolumns: {amount: {tests: [{range: {max: 10}}]}}")
            .model("next", DAILY + "ref.small")
            .model("last", DAILY + "ref.next")
            .model("ended", DAILY + "ref.small\nend: 2024-01-01")
            .model("wrong", "materialization: table\nsql: select no_such_function(1) as user_id")
            .model(
                "checked",
                DAILY
                    + "source.events\ncolumns: {user_id: {tests: [{relationships: {to: ref.wrong, field: user_id}}]}}")
            .model("cast", DAILY + "source.events\nselect: {n: CAST(device AS integer)}");
    p.fails(1, "run");
    p.call("docs");
    assertThat(of(p, "ref.small", "failure")).contains("range", jan(2));
    assertThat(of(p, "ref.last", "held_by"))
        .isEqualTo("[{\"id\":\"ref.small\",\"from\":\"2024-01-02\"}]");
    assertThat(of(p, "ref.ended", "state")).isEqualTo("\"done\"");
    assertThat(of(p, "ref.wrong", "failure")).contains("no_such_function");
    assertThat(of(p, "ref.checked", "held_by")).contains("ref.wrong");
    assertThat(of(p, "ref.cast", "failure"))
        .contains("the build failed on", "…")
        .doesNotContain("secret", "ios");
  }

  @Test
  void aValueThatAnEnginePrintsInAnyWayStaysOutOfThePage() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,hush");
    List<String> failing =
        List.of(
            "error('no such device ' || device)",
            "regexp_matches('a', device || '(')",
            "timezone(device, timestamp '2024-01-01 10:00:00')",
            // Spark's date_trunc gives NULL for a unit that it does not know.
            (has(Capability.QUICK_STATEMENTS) ? "date_trunc" : "date_part")
                + "(device, date '2024-01-01')");
    failing.forEach(
        sql ->
            p.model(
                "m" + failing.indexOf(sql),
                "materialization: table\nsql: select " + sql + " as n from {{source.events}}"));
    p.fails(1, "run");
    p.call("docs");
    assertThat(failing)
        .allSatisfy(
            sql ->
                assertThat(of(p, "ref.m" + failing.indexOf(sql), "failure"))
                    .contains("the build failed")
                    .doesNotContain("hush"));
  }

  @Test
  void aWarningStandsUntilItsOwnDayPasses() {
    String warns = "tests: [{range: {max: 10}, severity: warn}]";
    TestProject p =
        project()
            .events("1,2024-01-01 10:00:00,70,ios", "1,2024-01-02 10:00:00,7,ios")
            .model("small", DAILY + "source.events\ncolumns: {amount: {" + warns + "}}");
    p.source(
            "events",
            p.read("sources/events.yml")
                .replace("amount: int", "amount: {type: int, " + warns + "}"))
        .call("run");
    p.csv("events/b.csv", HEADER, "1,2024-01-03 10:00:00,7,ios").call("run");
    p.call("docs");
    assertThat(List.of(of(p, "ref.small", "tests"), of(p, "source.events", "tests")))
        .allMatch(tests -> tests.contains("warned"));
    p.csv("events/a.csv", HEADER, "1,2024-01-01 10:00:00,1,ios", "1,2024-01-02 10:00:00,7,ios")
        .call("run");
    p.call("docs");
    assertThat(List.of(of(p, "ref.small", "tests"), of(p, "source.events", "tests")))
        .allMatch(tests -> tests.contains("passed"));
  }
}
