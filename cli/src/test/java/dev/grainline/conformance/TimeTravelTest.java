package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code --at} reads every model as it stood after a run, or under a tag. */
class TimeTravelTest extends Conformance {
  private static final String TOTALS =
      "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\n"
          + "columns: {spend: {agg: sum, of: amount}}";

  private static String latestRun(TestProject p) {
    List<List<Object>> history = Rows.parse(p.call("history", "totals", "--format", "json").out());
    return history.get(history.size() - 1).get(0).toString();
  }

  private static List<List<Object>> at(TestProject p, String moment, String sql) {
    return Rows.sorted(Rows.parse(p.call("sql", "--format", "json", "--at", moment, sql).out()));
  }

  private static void restate(TestProject p) {
    p.csv(
            "events/b.csv",
            "user_id,seen_at,amount,device",
            "1,2024-01-01 11:00:00,10,web",
            "1,2024-01-02 11:00:00,100,web")
        .call("run");
  }

  @Test
  void aRunIsReadThroughViewsAndSourcesAsItLeftThem() {
    assume(Capability.TABLE_VERSIONS);
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios").model("totals", TOTALS);
    p.write("models/doubled.sql", "select ds, spend * 2 as twice from {{ref.totals}} t");
    p.call("run");
    String first = latestRun(p);
    restate(p);

    assertThat(at(p, first, "select ds, twice from {{ref.doubled}} d"))
        .containsExactly(row(jan(1), 10));
    assertThat(at(p, first, "select amount from {{source.events}} e")).containsExactly(row(5));
    assertThat(at(p, latestRun(p), "select ds, spend from {{ref.totals}} t"))
        .containsExactly(row(jan(1), 15), row(jan(2), 115));
    p.fails(2, "show", "totals", "--at", "never").says("no tag \"never\"");

    p.write("models/doubled.sql", "select ds, spend * 3 as twice from {{ref.totals}} t");
    p.fails(2, "show", "doubled", "--at", first).says("it is a view");
  }

  @Test
  void aTagOutlivesMaintenanceAndAnEditUntilItIsDropped() {
    assume(Capability.TABLE_VERSIONS);
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios").model("totals", TOTALS);
    p.call("run");
    String first = latestRun(p);
    p.call("tag", "year_end", "-s", "totals");
    p.fails(2, "tag", "year_end").says("already");
    p.model("totals", TOTALS.replace("spend", "paid"));
    restate(p);
    p.call("maintain", "--keep", "0", "-s", "totals");

    assertThat(at(p, "year_end", "select ds, spend from {{ref.totals}} t"))
        .containsExactly(row(jan(1), 5));
    p.fails(2, "show", "events", "--at", "year_end").says("the tag does not hold it");
    assertThat(p.call("tag").out()).contains("year_end");

    p.call("tag", "--drop", "year_end");
    p.call("maintain", "--keep", "0", "-s", "totals");
    p.fails(2, "show", "totals", "--at", first).says("no longer kept");
  }

  @Test
  void aTagDoesNotKeepWhatWasErased() {
    assume(Capability.TABLE_VERSIONS);
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-01 10:00:00,7,ios");
    p.write(
        "sources/events.yml",
        p.read("sources/events.yml").replace("user_id: int", "user_id: {type: int, entity: user}"));
    p.model("totals", TOTALS).call("run");
    p.call("tag", "before");
    p.call("erase", "--entity", "user", "--key", "2");

    p.fails(2, "show", "totals", "--at", "before");
    assertThat(p.rows("SELECT DISTINCT user_id FROM {{ref.totals}} t")).containsExactly(row(1));
  }

  @Test
  void anEngineWithOneVersionRefuses() {
    assumeFalse(has(Capability.TABLE_VERSIONS));
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios").model("totals", TOTALS);
    p.call("run");
    p.fails(2, "tag", "year_end").says("need Iceberg");
    p.fails(2, "show", "totals", "--at", latestRun(p)).says("need Iceberg");
  }
}
