package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonParser;
import dev.grainline.sources.Bucket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A subscriber that applies each body of work, in order, has exactly the published table. */
class ExportsTest extends Conformance {
  private static final String DAILY =
      "materialization: rollup\nfrom: source.events\ngrain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}}\n";
  private static final String CURRENT =
      "materialization: scd1\nfrom: source.events\ngrain: [user_id]\nfeed: changes\n";
  private static final String FIRST = "1,2024-01-01 10:00:00,5,ios";
  private static final String SECOND = "2,2024-01-02 09:00:00,7,web";

  private final TestProject p = project().events(FIRST, SECOND);
  private final Outlet out = Outlet.folder(p, "out");
  private final Subscriber subscriber = out.subscriber();

  /** {@code -Dgrainline.histories=500} plays more, from {@code -Dgrainline.seed}. */
  @Test
  void everyHistoryLeavesTheSubscriberWithTheTables() {
    int first = Integer.getInteger("grainline.seed", 100);
    int count = Integer.getInteger("grainline.histories", has(Capability.QUICK_STATEMENTS) ? 2 : 1);
    for (int seed = first; seed < first + count; seed++) {
      TestProject files = project();
      Faults.Mode mode =
          has(Capability.EMBEDDED) && seed % 4 != 3 ? Faults.Mode.UNGUARDED : Faults.Mode.NATIVE;
      new RandomHistory(seed, files, mode, seed % 3 == 0 ? 4 : 1)
          .exportingTo(Outlet.folder(files, "out"))
          .check(project());
      removeProjects();
    }
  }

  @Test
  void onlyTestedDifferencesAreSent() {
    p.model("daily", DAILY + "tests: [{expression: spend > 0}]" + out.key()).call("run");
    assertThat(subscriber.events())
        .containsExactlyInAnyOrder(
            "daily c {user_id:1,ds:2024-01-01}", "daily c {user_id:2,ds:2024-01-02}");
    p.events("1,2024-01-01 10:00:00,-1,ios", SECOND).fails(1, "run");
    assertThat(subscriber.catchUp()).isEmpty();
    p.events("1,2024-01-01 10:00:00,6,ios", "3,2024-01-02 09:00:00,7,web").call("run");
    assertThat(subscriber.events())
        .containsExactlyInAnyOrder(
            "daily u {user_id:1,ds:2024-01-01}",
            "daily d {user_id:2,ds:2024-01-02}",
            "daily c {user_id:3,ds:2024-01-02}");
    p.call("backfill", "--from", jan(1), "--to", jan(2));
    assertThat(subscriber.holds(p, "daily")).isEmpty();
    assertThat(p.tablesIn(p.schema() + "_grainline")).noneMatch(name -> name.startsWith("outbox"));
  }

  @Test
  void oddValuesAreSpeltAsInJsonOutput() {
    p.settings("time_zone: America/Sao_Paulo")
        .source(
            "odd",
            """
            path: data/odd.jsonl
            columns:
              id: varchar
              seen: timestamptz
              op: double
              price: decimal(20,4)
              tags: array(varchar)
              place: row(x double, names array(varchar))
              more: json
            """)
        .model("kept", "materialization: table\nfrom: source.odd\ngrain: [id, seen]" + out.key())
        .model(
            "by_price",
            "materialization: rollup\npartition: none\nfrom: source.odd\ngrain: [price, op]\ncolumns: {n: {agg: count}}"
                + out.key());
    String rows =
        """
        {"id": "a\\"\\n\\u00e9\\ud83d\\ude00", "seen": "2024-01-01T10:00:00.123456Z", "op": "NaN", "price": 1234567890123456.1234, "tags": ["x", null], "place": {"x": 1e300, "names": []}, "more": {"b": [1, null]}}
        {"id": "", "seen": "2024-07-01T10:00:00Z", "price": 0, "tags": [], "place": {"x": null}}
        {"id": "same", "seen": "2024-07-01T10:00:00Z", "op": "-Infinity", "tags": [null], "place": {"x": "NaN"}}
        """;
    p.write("data/odd.jsonl", rows).call("run");
    subscriber.holds(p, "kept", "by_price");
    p.write(
            "data/odd.jsonl",
            rows.replace("[1, null]", "[2]")
                .replace(", \"place\": {\"x\": null}", "")
                .replace("\"price\": 0, ", ""))
        .call("run");
    assertThat(subscriber.holds(p, "kept", "by_price"))
        .extracting(body -> body.events().size())
        .containsExactly(2, 2);
    p.settings("time_zone: Asia/Tokyo").call("run");
    subscriber.holds(p, "kept", "by_price");
  }

  @Test
  void editsOfColumnsGrainAndNameReachTheSubscriber() {
    p.model("daily", DAILY + out.key()).call("run");
    String wider = DAILY.replace("{spend", "{n: {agg: count}, spend");
    p.model("daily", wider + out.key()).call("run");
    subscriber.holds(p, "daily");
    String regrained = wider.replace("[user_id]", "[device]");
    p.model("daily", regrained + out.key()).call("run", "--full-refresh");
    assertThat(subscriber.events())
        .map(event -> event.charAt(6))
        .containsExactly('d', 'd', 'c', 'c');
    p.delete("models/daily.yml").model("spent", regrained + "renamed_from: daily" + out.key());
    p.call("run");
    subscriber.holds(p, "spent");
    assertThat(subscriber.rows("daily")).isEmpty();
    // A new model has the other's first name, and must leave what is kept under it alone.
    p.model("spent", regrained + out.key())
        .model(
            "daily",
            "materialization: table\nsql: select 1 as n from {{source.events}} e\ntests: [{expression: n = 2}]");
    p.events(FIRST, SECOND, "3,2024-01-03 09:00:00,1,tv").fails(1, "run");
    assertThat(subscriber.events()).containsExactly("spent c {device:tv,ds:2024-01-03}");
  }

  @Test
  void aBacklogIsSentInOrderAndAGroupsBodyStaysWhole() {
    String child = "materialization: incremental\nfrom: ref.parent\ngrain: [user_id]\n" + out.key();
    p.model("parent", DAILY + "publish_group: both" + out.key())
        .model("child", child + "publish_group: both");
    out.down();
    p.fails(1, "run").says("cannot export to out", "the next run");
    p.events(FIRST, "2,2024-01-02 09:00:00,8,web").fails(1, "run");
    p.call("status").says("export backlog of child to out: 2 bodies, 3 rows");
    out.up();
    p.model("parent", DAILY + out.key()).model("child", child).call("run");
    List<Subscriber.Body> bodies = subscriber.holds(p, "parent", "child");
    assertThat(bodies).hasSize(2);
    assertThat(bodies.get(1).summary())
        .containsExactly("parent u {user_id:2,ds:2024-01-02}", "child u {user_id:2,ds:2024-01-02}");
    assertThat(p.call("status").out()).doesNotContain("backlog");
  }

  @Test
  void aNewPlaceOrAResendGetsTheWholeTable() {
    Subscriber other = Subscriber.of(p, "other");
    p.model("now", CURRENT + out.key()).call("run");
    p.model("now", CURRENT + "exports: [{path: out}, {path: other}]");
    p.events(FIRST, "3,2024-01-02 09:00:00,7,web").call("run");
    subscriber.holds(p, "now");
    assertThat(other.events()).containsExactlyInAnyOrder("now c {user_id:1}", "now c {user_id:3}");

    p.model("now", CURRENT).events(FIRST, SECOND).call("run");
    assertThat(p.tablesIn(p.schema() + "_grainline")).noneMatch(name -> name.endsWith("_now"));
    p.fails(2, "export", "--resend", "now").says("has no exports");
    p.model("now", CURRENT + out.key()).call("export");
    subscriber.holds(p, "now");

    p.delete("out").call("export", "--resend", "now");
    assertThat(Subscriber.of(p, "out").holds(p, "now")).hasSize(1);
  }

  @Test
  void theManualsSubscriberKeepsTheTable() throws IOException, InterruptedException {
    assume(Capability.EMBEDDED);
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/python3")), "needs Python");
    p.model("now", CURRENT + out.key()).call("run");
    p.model("now", CURRENT).events(FIRST, "3,2024-01-02 09:00:00,7,web").call("run");
    p.model("now", CURRENT + out.key()).call("export");
    p.events("1,2024-01-01 10:00:00,6,é", "4,2024-01-02 09:00:00,7,web").call("run");
    String program =
        Files.readString(Path.of("../docs/exports.md"))
            .replaceFirst("(?s).*```python\n(.*?)```.*", "$1");
    p.write(
        "subscribe.py",
        program
            + program
            + "for (row,) in db.execute('select row from rows order by 1'): print(row)");
    Process python =
        new ProcessBuilder("/usr/bin/python3", "subscribe.py", "out", "copy.db")
            .directory(p.directory().toFile())
            .redirectErrorStream(true)
            .start();
    List<String> rows = python.inputReader().lines().toList();
    assertThat(python.waitFor()).as("%s", rows).isZero();
    subscriber.holds(p, "now");
    assertThat(rows)
        .map(row -> JsonParser.parseString(row).toString())
        .isEqualTo(subscriber.rows("now"));
  }

  @Test
  void expiryAndHooksAreFollowed() {
    p.model(
            "daily",
            DAILY
                + "retention: 1 day\nafter_publish: ['DELETE FROM {{this}} WHERE spend = 9']"
                + out.key())
        .call("run");
    p.events(FIRST, SECOND, "3,2024-01-03 09:00:00,1,tv", "4,2024-01-03 09:00:00,9,tv").call("run");
    subscriber.holds(p, "daily");
    assertThat(subscriber.rows("daily")).hasSize(2).noneMatch(row -> row.contains(jan(1)));
  }

  @Test
  void anEnvironmentSendsNothingUntilItIsPromoted() {
    p.model("daily", DAILY + out.key()).call("run");
    subscriber.catchUp();
    p.model("daily", DAILY + "where: amount > 5" + out.key()).call("run", "--env", "trial");
    assertThat(subscriber.catchUp()).isEmpty();
    p.call("promote", "--env", "trial");
    assertThat(subscriber.events()).containsExactly("daily d {user_id:1,ds:2024-01-01}");
  }

  @Test
  void aRollbackIsSent() {
    assume(Capability.TABLE_VERSIONS);
    p.model("daily", DAILY + out.key()).call("run");
    String run =
        subscriber
            .catchUp()
            .get(0)
            .events()
            .get(0)
            .getAsJsonObject("source")
            .get("run")
            .getAsString();
    p.events("1,2024-01-01 10:00:00,6,ios", SECOND, "3,2024-01-03 09:00:00,1,tv").call("run");
    subscriber.catchUp();
    p.call("rollback", "daily", "--to", run);
    assertThat(subscriber.holds(p, "daily"))
        .singleElement()
        .matches(body -> body.events().size() == 2);
  }

  @Test
  void bodiesReachAnObjectStore() {
    try (Bucket bucket = new Bucket()) {
      Subscriber remote = new Subscriber(() -> bucket.texts("a b/é/"));
      bucket
          .connect(p)
          .model(
              "now",
              CURRENT
                  + "exports: [{connection: lake, path: '%s'}]".formatted(bucket.address("a b/é/")))
          .call("run");
      p.env("S3_SECRET", "not-the-secret").events(FIRST, "3,2024-01-02 09:00:00,7,web");
      assertThat(p.fails(1, "run").says("check the credentials").err())
          .doesNotContain("not-the-secret");
      p.env("S3_SECRET", Bucket.SECRET).call("export");
      assertThat(remote.holds(p, "now")).hasSize(2);
    }
  }
}
