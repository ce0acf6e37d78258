package dev.grainline.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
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
}
