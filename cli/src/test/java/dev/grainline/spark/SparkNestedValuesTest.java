package dev.grainline.spark;

import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A NULL inside a value, which Spark by itself orders first, or takes for 0. */
class SparkNestedValuesTest extends Conformance {
  @Test
  void aNullInsideAValueComesLastAndIsNotZero() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 10:00:00,0,ios",
                "1,2024-01-02 10:00:00,,ios",
                "1,2024-01-02 11:00:00,,ios",
                "1,2024-01-03 10:00:00,0,ios");
    String maps =
        "from: source.events\npartition: none\nselect: {m: \"map('a', cast(amount as int))\", user_id: user_id}\ngrain: [m]\n";
    p.model("counted", "materialization: rollup\n" + maps + "columns: {n: {agg: count}}");
    p.model(
        "listed",
        "materialization: nested\n" + maps + "nest: {as: visits, columns: [user_id, seen_at]}");
    p.model(
        "kept",
        """
        materialization: cumulative
        from: source.events
        grain: [user_id]
        columns:
          low: {agg: min, of: array(amount)}
          high: {agg: max, of: array(amount)}
          lists: {agg: set, of: array(amount)}
          maps: {agg: count_distinct, of: "map('a', amount)"}
        """);
    p.call("run");

    List<Object> zero = row(singletonMap("a", 0), 2);
    List<Object> none = row(singletonMap("a", null), 2);
    assertThat(p.table("counted", "m, n")).containsExactlyInAnyOrder(zero, none);
    assertThat(p.table("listed", "m, size(visits) AS n")).containsExactlyInAnyOrder(zero, none);
    List<Integer> known = List.of(0);
    List<Integer> unknown = Arrays.asList((Integer) null);
    assertThat(p.table("kept", "low, high, lists, maps"))
        .containsExactlyInAnyOrder(
            row(known, known, List.of(known), 1),
            row(known, unknown, List.of(known, unknown), 2),
            row(known, unknown, List.of(known, unknown), 2));
  }

  @Test
  void anEntityIsNotFollowedByAMap() {
    TestProject p = project().events("1,2024-01-01 10:00:00,0,ios");
    p.model(
        "kept",
        """
        materialization: cumulative
        from: source.events
        select: {m: "map('a', amount)"}
        grain: [m]
        columns: {n: {agg: count}}
        """);
    p.fails(1, "run").says("cannot follow an entity by \"m\"");
  }
}
