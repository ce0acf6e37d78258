package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stale partitions that are not neighbours share statements, and those between are left alone. */
class ScatteredTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final int HOURS = 96;

  private static List<String> events(IntStream hours, int user, int amount) {
    return Stream.concat(
            Stream.of(HEADER),
            hours.mapToObj(
                hour ->
                    "%d,%s %02d:30:00,%d,ios"
                        .formatted(user, jan(1 + hour / 24), hour % 24, amount)))
        .toList();
  }

  private TestProject hourly(String model) {
    TestProject p = project().events().csv("events/a.csv", events(IntStream.range(0, HOURS), 1, 1));
    p.model("hours", "partition: hour\n" + model).call("run");
    return p;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "materialization: rollup\nfrom: source.events\ngrain: []\ncolumns: {total: {agg: sum, of: amount}}\ntests: [{row_count: {min: 1}}]",
        "materialization: incremental\nbatch: false\nsql: select sum(amount) as total from {{source.events}} e"
      })
  void lateRowsInManyHoursTakeFewStatements(String model) {
    TestProject p = hourly(model);
    p.csv("events/b.csv", events(IntStream.range(0, HOURS).filter(hour -> hour % 4 == 1), 2, 10))
        .call("run");

    assertThat(p.lastRun("hours").partitions()).isEqualTo(HOURS / 4);
    assertThat(p.lastRun("hours").statements()).isLessThan(HOURS / 4);
    assertThat(p.table("hours", "ds, total").stream().map(each -> each.subList(1, 2)))
        .containsExactlyElementsOf(
            IntStream.range(0, HOURS).mapToObj(hour -> row(hour % 4 == 1 ? 11 : 1)).toList());
  }

  @Test
  void oneThatFailsATestOrCannotBeComputedHoldsBackNoOther() {
    TestProject p =
        hourly(
            "materialization: incremental\nfrom: source.events\nselect: {user_id: user_id, n: CAST(amount * CAST(1000000 AS bigint) AS int)}\ngrain: [user_id]");
    p.csv("events/b.csv", events(IntStream.range(0, HOURS).filter(hour -> hour % 4 == 1), 2, 10));
    p.csv("events/c.csv", events(IntStream.of(13), 1, 1))
        .csv("events/d.csv", events(IntStream.of(49), 3, 5000));
    p.fails(1, "run").says("not published: 2024-01-01T13, 2024-01-03T01");

    assertThat(p.rows("SELECT user_id, count(*) AS n FROM {{ref.hours}} h GROUP BY 1 ORDER BY 1"))
        .containsExactly(row(1, HOURS), row(2, HOURS / 4 - 2));
  }
}
