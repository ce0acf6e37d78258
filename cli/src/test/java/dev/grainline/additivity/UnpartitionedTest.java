package dev.grainline.additivity;

import static dev.grainline.conformance.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.Rows;
import dev.grainline.conformance.TestProject;
import org.junit.jupiter.api.Test;

/** Tables that are made of partitions, and keep their {@code ds}. */
class UnpartitionedTest extends Conformance {
  private TestProject visits() {
    return project()
        .events(
            "1,2024-01-01 10:00:00,4,ios",
            "2,2024-01-02 10:00:00,6,web",
            "1,2024-01-09 10:00:00,7,tv",
            "3,2024-01-10 10:00:00,1,web")
        .model("visits", "materialization: incremental\nfrom: source.events");
  }

  @Test
  void aModelDedupedOverAllTimeIsJoinedWhateverItsDs() {
    TestProject p = visits();
    p.model(
        "firsts", "materialization: deduped\nfrom: ref.visits\npartition: none\ngrain: [user_id]");
    String joining =
        "materialization: incremental\nfrom: ref.visits\njoin: {ref.firsts: {using: %s, columns: {first_device: device}}}";
    p.model("any_day", joining.formatted("[user_id]"));
    p.model("same_day", joining.formatted("[user_id, ds]"));
    p.call("run").says("latest-state");
    assertThat(p.table("any_day", "amount, first_device"))
        .containsExactly(row(1, "web"), row(4, "ios"), row(6, "web"), row(7, "ios"));
    assertThat(p.table("same_day", "amount, first_device"))
        .containsExactly(row(1, "web"), row(4, "ios"), row(6, "web"), row(7, null));
  }

  @Test
  void aQueryReadsALevelAtTheEndOfEachPeriod() {
    TestProject p = visits();
    p.model(
        "so_far",
        "materialization: cumulative\nfrom: ref.visits\ngrain: [user_id]\ncolumns: {n: {agg: count}}");
    p.model(
        "known",
        "materialization: rollup\nfrom: ref.so_far\npartition: none\ngrain: [ds]\ncolumns: {users: {agg: count}}");
    p.call("run");
    String query = "query known --format json --measure users ";
    assertThat(Rows.parse(p.call((query + "--per week").split(" ")).out()))
        .containsExactly(row("2024-01-01", 2), row("2024-01-08", 3));
    assertThat(Rows.parse(p.call((query + "--to 2024-01-31").split(" ")).out()))
        .containsExactly(row(3));
  }
}
