package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code history}, {@code rollback} and {@code maintain}. */
class OperationsTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String CLEAN = "materialization: incremental\nfrom: source.events\n";
  private static final String TOTALS =
      """
      materialization: cumulative
      from: ref.clean
      grain: [user_id]
      columns: {spend: {agg: sum, of: amount}}
      """;

  private TestProject twoDays() {
    return project()
        .events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 09:00:00,7,web")
        .model("clean", CLEAN);
  }

  private static List<List<Object>> history(TestProject p, String model) {
    return Rows.parse(p.call("history", model, "--format", "json").out());
  }

  private static String firstRun(TestProject p, String model) {
    return history(p, model).get(0).get(0).toString();
  }

  private static List<Object> tables(TestProject p) {
    return Stream.of(p.schema(), p.schema() + "_grainline")
        .flatMap(schema -> p.tablesIn(schema).stream())
        .map(Object.class::cast)
        .toList();
  }

  @Test
  void historyListsEachPublishAlsoUnderAFormerName() {
    TestProject p = twoDays().at("2024-02-01T06:00:00Z");
    assertThat(history(p, "clean")).isEmpty();
    p.call("run");
    p.delete("models/clean.yml").model("tidy", CLEAN + "renamed_from: clean");
    p.csv("events/b.csv", HEADER, "2,2024-01-03 10:00:00,1,ios").call("run");

    List<List<Object>> history = history(p, "tidy");
    assertThat(history.stream().map(publish -> publish.subList(2, 5)))
        .containsExactly(row(2, "2024-01-01..2024-01-02", 2), row(1, jan(3), 1));
    assertThat(history.get(0).get(0).toString()).startsWith("20240201_060000_");
    assertThat(history.get(0).get(5) != null).isEqualTo(has(Capability.TABLE_VERSIONS));
    p.fails(2, "history", "tidi").says("did you mean \"tidy\"");
  }

  @Test
  void rollbackRestoresTheTableAndLeavesTheRestToTheNextRun() {
    TestProject p = twoDays().model("totals", TOTALS);
    p.call("run");
    String good = firstRun(p, "clean");
    p.csv("events/b.csv", HEADER, "1,2024-01-02 11:00:00,100,ios", "1,2024-01-03 11:00:00,1,ios");
    p.call("run");
    if (!has(Capability.TABLE_VERSIONS)) {
      p.fails(2, "rollback", "clean", "--to", good).says("keeps no earlier versions", "and run");
      assertThat(p.table("clean", "count(*)")).containsExactly(row(4));
      return;
    }
    p.fails(2, "rollback", "clean", "--to", "nonsense").says("grainline history clean");
    p.call("rollback", "clean", "--to", good)
        .says("missing: 2024-01-03", "stale: 2024-01-02", "totals");
    assertThat(p.table("clean", "ds, amount")).containsExactly(row(jan(1), 5), row(jan(2), 7));
    assertThat(history(p, "clean").get(2).get(6)).isEqualTo(good);

    p.call("run");
    assertThat(p.lastRun("clean").partitions()).isEqualTo(2);
    assertThat(p.table("totals", "spend")).containsExactly(row(5), row(112), row(113));

    p.call("maintain", "-s", "clean", "--keep", "0");
    p.fails(2, "rollback", "clean", "--to", good).says("no longer kept");
  }

  @Test
  void rollbackCrossesAnEditOfAnScd1() {
    assume(Capability.TABLE_VERSIONS);
    String latest = "materialization: scd1\nfrom: source.events\ngrain: [user_id]\nfeed: changes\n";
    String before = latest + "select: {user_id: user_id, device: device}";
    TestProject p = twoDays().delete("models/clean.yml").model("latest", before);
    p.call("run");
    String good = firstRun(p, "latest");
    p.model("latest", latest + "select: {user_id: user_id, size: amount}").call("run");

    p.call("rollback", "latest", "--to", good).says("applies that edit again");
    assertThat(p.table("latest", "user_id, device")).containsExactly(row(1, "web"));
    p.model("latest", before).csv("events/b.csv", HEADER, "1,2024-01-03 11:00:00,1,tv");
    p.call("run");
    assertThat(p.table("latest", "user_id, device")).containsExactly(row(1, "tv"));
  }

  @Test
  void maintainCompactsAndKeepsTheRows() {
    TestProject p = twoDays().model("shown", "from: ref.clean");
    p.call("run");
    p.call("backfill", "--from", jan(2), "--to", jan(2));
    CommandResult result = p.call("maintain", "--keep", "0", "--format", "json");
    if (has(Capability.TABLE_VERSIONS)) {
      List<Object> clean =
          Rows.parse(result.out()).stream()
              .filter(row -> row.get(0).equals(p.schema() + ".clean"))
              .findFirst()
              .orElseThrow();
      assertThat((Long) clean.get(2)).isLessThan((Long) clean.get(1));
      assertThat((Long) clean.get(3)).isPositive();
    } else {
      result.says("MB before");
    }
    assertThat(p.table("shown", "ds, amount")).containsExactly(row(jan(1), 5), row(jan(2), 7));
    p.call("run");
    assertThat(p.lastRun("clean").partitions()).isZero();
  }

  @Test
  void pruneAsksAndSparesWhatIsClaimedOrObserved() {
    TestProject p = project().at("2024-01-03T06:00:00Z");
    String copy = "materialization: table\nfrom: source.people\n";
    p.csv("people.csv", "id,name", "1,Ada").source("people", "path: data/people.csv");
    p.source("spare", "path: data/people.csv");
    p.model("seen", "materialization: scd1\nfrom: source.people\ngrain: [id]");
    p.model("off", copy).model("former", copy).call("run", "-s", "source:people+", "source:spare");
    p.delete("models/seen.yml").delete("sources/spare.yml").delete("models/former.yml");
    p.model("off", copy + "enabled: false").model("renamed", copy + "renamed_from: former");

    p.fails(2, "maintain", "--prune").says("seen__history", "import_source_spare", "--yes");
    p.typing("n\n").call("maintain", "--prune", "-s", "renamed").says("nothing was dropped");
    assertThat(tables(p)).contains("seen", "import_source_spare");

    p.typing("y\n").call("maintain", "--prune", "-s", "renamed").says("--drop-observations");
    assertThat(tables(p))
        .contains("off", "former", "observed_model_seen", "import_source_people")
        .doesNotContain("seen", "seen__history", "import_source_spare");

    p.call("maintain", "--prune", "--yes", "--drop-observations", "-s", "renamed");
    assertThat(tables(p)).doesNotContain("observed_model_seen");
  }
}
