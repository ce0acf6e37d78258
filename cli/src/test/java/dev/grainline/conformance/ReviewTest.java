package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.git.TestRepository;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewTest extends Conformance {
  private static final String CLEAN =
      """
      materialization: incremental
      from: source.events
      select: {user_id: user_id, amount: amount, device: device}
      columns: {amount: {type: int}}
      """;

  private TestProject committed(TestEngine engine) {
    TestProject p =
        project(engine)
            .events("1,2024-01-01 10:00:00,1,ios", "1,2024-01-02 10:00:00,10,ios")
            .model("clean", CLEAN)
            .model("devices", "owner: mobile\nsql: select distinct device from {{ref.clean}} c")
            .model(
                "spend",
                "owner: finance\nmaterialization: cumulative\nfrom: ref.clean\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}")
            .write("models/old.sql", "select 1 as n")
            .write("models/same.sql", "select 2 as n");
    TestRepository.init(p.directory()).commit();
    return p;
  }

  @Test
  void namesWhatChangesWhatBreaksAndWhatIsRebuilt() {
    TestProject p = committed(TestEngine.current());
    p.call("run");
    p.call("plan", "--against", "main").says("No definition differs");
    p.model("clean", CLEAN.replace(", device: device", "").replace("type: int", "type: bigint"));
    p.delete("models/old.sql").write("models/fresh.sql", "select 3 as n");
    List<List<Object>> rows =
        Rows.parse(p.call("plan", "--against", "main", "--format", "json").out());
    assertThat(rows.stream().map(row -> row.subList(0, 3)))
        .containsExactlyInAnyOrder(
            row("fresh", "added", null),
            row("old", "removed", null),
            row("clean", "changed", null),
            row("devices", "downstream", "mobile"),
            row("spend", "downstream", "finance"));
    assertThat(
            rows.stream()
                .filter(row -> row.get(5).toString().contains("it would fail"))
                .map(row -> row.get(0)))
        .containsExactly("devices");
    assertThat(rows)
        .anySatisfy(
            row ->
                assertThat(row.subList(0, 4)).isEqualTo(row("spend", "downstream", "finance", 2)));
    p.call("plan", "--against", "main")
        .says(
            "-  device: device",
            "the column device is removed",
            "the column amount changes from int to bigint",
            "2 partitions")
        .neverSays("the column user_id", "the column seen_at", "the column ds");
  }

  @Test
  void namesTheReadersThatWouldBreakWithNoTarget() {
    TestProject p = committed(TestEngine.DUCKDB);
    p.write("models/all.sql", "select * from {{ref.clean}}")
        .write("models/far.sql", "select device from {{ref.all}}");
    p.settings("targets: {prod: {type: duckdb, path: '${WAREHOUSE}'}}");
    p.model("clean", CLEAN.replace(", device: device", ""));
    List<List<Object>> rows =
        Rows.parse(p.call("plan", "--against", "main", "--format", "json").out());
    assertThat(
            rows.stream()
                .filter(row -> String.valueOf(row.get(5)).contains("would fail"))
                .map(row -> row.get(0)))
        .containsExactlyInAnyOrder("devices", "far");
    p.call("plan", "--against", "main")
        .says("the column device is removed", "models/devices.yml:2:22: unknown column \"device\"");
  }

  @Test
  void worksWithNoWarehouseAndKeepsTextAsText() {
    TestProject p = committed(TestEngine.DUCKDB);
    p.settings("targets: {prod: {type: duckdb, path: '${WAREHOUSE}'}}");
    p.model("fresh", "owner: '@all | <b>`x`'\nsql: |\n  select '\n  ```\n  ' as n");
    p.delete("models/old.sql").model("renamed", "renamed_from: old\nsql: select 1 as n");
    List<String> lines =
        p.call("plan", "--against", "main", "--format", "markdown")
            .says("WAREHOUSE", "1 added, 1 renamed.")
            .lines();
    assertThat(lines)
        .contains("| `fresh` | `added` | `` @all \\| <b>`x` `` |  |  |")
        .containsSubsequence("````diff", "+  ```", "````");
  }
}
