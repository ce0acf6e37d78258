package dev.grainline.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.util.List;
import org.junit.jupiter.api.Test;

class StampsTest extends Conformance {
  @Test
  void aRowTellsWhereItIsAndWhenItCame() {
    TestProject p =
        project()
            .at("2024-01-05T10:00:00Z")
            .write("data/a.csv", "id\n1\n\n2\n")
            .write("data/b.jsonl", "{\"id\": 3}\n")
            .source("s", "path: data\nstamp: true\ncolumns: {id: int}")
            .model("kept", "materialization: table\nfrom: source.s");
    p.call("run");
    p.delete("data/b.jsonl")
        .write("data/c.jsonl", "{\"id\": 3}\n")
        .at("2024-01-06T10:00:00Z")
        .call("run");
    assertThat(p.table("kept", "id, source_file, source_line, day(imported_at)"))
        .containsExactly(
            row(1, "data/a.csv", 2, 5), row(2, "data/a.csv", 4, 5), row(3, "data/c.jsonl", 1, 6));
    p.write("data/d.csv", "id,Source File\n4,x\n").fails(1, "run").says("data/d.csv", "aliases");
  }

  @Test
  void stampsAreNoChangeInAHistoryHoweverTheyReachIt() {
    String history = "materialization: scd2\ngrain: [id]\nfeed: full\n";
    TestProject p =
        project()
            .write("data/2024-01-01.csv", "id,tier\n1,gold\n2,tin\n")
            .write("data/2024-01-02.csv", "id,tier\n2,iron\n1,gold\n")
            .source(
                "s",
                "path: data\nstamp: true\ntime: seen_on\ntime_from_path: true\ncolumns: {id: int}")
            .model(
                "passed",
                "materialization: incremental\ngrain: [id]\nsql: select * from {{source.s}}")
            .model("direct", history + "from: source.s")
            .model(
                "indirect",
                history + "sql: select id, tier, source_file, source_line, ds from {{ref.passed}}");
    p.call("run");
    for (String model : List.of("direct", "indirect")) {
      assertThat(p.table(model, "id, tier"))
          .containsExactly(row(1, "gold"), row(2, "iron"), row(2, "tin"));
    }
  }
}
