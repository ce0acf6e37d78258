package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** JSON whose keys are in another order is the same value. */
class JsonOrderTest extends Conformance {
  private static final String ONE =
      "{\"a\": 1, \"b\": [{\"x\": 0.12345678901234567891, \"y\": 2}]}";
  private static final String SAME =
      "{\"b\": [{\"y\": 2, \"x\": 0.12345678901234567891}], \"a\": 1}";
  private static final String OTHER = SAME.replace("891", "892");

  private static String line(int day, String json) {
    return "{\"id\": 1, \"day\": \"%s\", \"j\": %s, \"js\": [%2$s]}\n".formatted(jan(day), json);
  }

  @Test
  void isNoChangeInHistoriesCopiesOrImports() {
    TestProject p = project();
    p.write("data/e.jsonl", line(1, ONE) + line(2, SAME) + line(3, OTHER));
    p.source(
        "e",
        "path: data/e.jsonl\ntime: day\ncolumns: {id: int, day: date, j: json, js: array(json)}");
    p.model("history", "materialization: scd2\nfrom: source.e\nfeed: full\ngrain: [id]");
    p.model(
        "once",
        "materialization: deduped\nfrom: source.e\npartition: none\ngrain: [j]\ncolumns: {n: {agg: count}}");
    p.call("run");
    assertThat(p.table("history", "valid_from")).containsExactly(row(jan(1)), row(jan(3)));
    assertThat(p.table("once", "day, n")).containsExactly(row(jan(1), 2), row(jan(3), 1));

    p.write("data/e.jsonl", line(1, SAME) + line(2, ONE) + line(3, OTHER) + "\n").call("run");
    assertThat(p.lastRun("history").partitions()).isZero();
  }

  @Test
  void splitsNoGroup() {
    TestProject p = project();
    p.source(
        "e",
        "path: data/e.jsonl\ntime: day\ncolumns: {id: int, day: date, j: json, js: array(json)}");
    String count = "from: source.e\ncolumns: {n: {agg: count}}\nmaterialization: ";
    p.model("daily", count + "rollup\ngrain: [j]");
    p.model("running", count + "cumulative\ngrain: [id, js]");
    p.model("monthly", count + "reduced\ngrain: [j]");
    p.model(
        "gathered", "materialization: nested\nfrom: source.e\ngrain: [j]\nnest: {as: ids, of: id}");
    p.model(
        "counted",
        "materialization: cumulative\nfrom: source.e\ngrain: [id]\ncolumns: {n: {agg: count_distinct, of: j}}");
    p.write("data/e.jsonl", line(1, SAME)).call("run");
    p.write("data/e.jsonl", line(1, SAME) + line(2, ONE) + line(2, SAME) + line(2, OTHER));
    p.call("run");

    assertThat(p.table("daily", "ds, n"))
        .containsExactly(row(jan(1), 1), row(jan(2), 1), row(jan(2), 2));
    assertThat(p.table("running", "ds, n"))
        .containsExactly(row(jan(1), 1), row(jan(2), 1), row(jan(2), 3));
    assertThat(p.table("monthly", nth("n", 1) + " AS a, " + nth("n", 2) + " AS b"))
        .containsExactly(row(0, 1), row(1, 2));
    assertThat(p.table("gathered", "ds")).containsExactly(row(jan(1)), row(jan(2)), row(jan(2)));
    if (TestEngine.current() == TestEngine.DUCKDB) {
      assertThat(p.table("counted", "ds, n")).containsExactly(row(jan(1), 1), row(jan(2), 2));
    }
  }

  @Test
  void isNoChangeInAWatchedTable() {
    TestProject p = project().at("2024-01-02T12:00:00Z");
    String table = p.schema() + ".raw";
    p.execute(
        "create schema if not exists " + p.schema(),
        "create table %s as select date '2024-01-01' as day, '%s' as j".formatted(table, ONE));
    p.source("e", "table: " + table + "\ntime: day\nready: clock\ncolumns: {j: json}");
    p.model("kept", "materialization: incremental\nfrom: source.e").call("run");
    p.execute("update %s set j = '%s'".formatted(table, SAME)).call("run");
    assertThat(p.lastRun("kept").partitions()).isZero();
    p.execute("update %s set j = '%s'".formatted(table, OTHER)).call("run");
    assertThat(p.lastRun("kept").partitions()).isEqualTo(1);
  }
}
