package dev.grainline.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.model.Ref;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code compile} says of column names, and writes of them. */
class ColumnChecksTest extends Conformance {
  private TestProject p;

  @BeforeEach
  void writeSources() {
    p = project().events("1,2024-01-01 10:00:00,5,web", "2,2024-01-02 10:00:00,7,ios");
    p.source("users", "path: data/users.csv\ncolumns: {user_id: {type: int, tests: [unique]}}");
    p.csv("users.csv", "user_id,Home Town", "1,Oslo");
  }

  /** A semicolon ends a line. The mistake is at the mark, which is not written. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sql: select ^amont from {{source.events}} | "amount"
          sql: select ^user_id from {{source.events}} e, {{source.users}} u | ambiguous
          sql: select ^device, count(*) from {{source.events}} group by amount | GROUP BY
          from: source.events;select: {a: 1 + ^amont} | "amount"
          from: source.events;where: amount > 1 and ^devise = 'a' | "device"
          from: source.events;time: ^seen_on | "seen_at"
          from: source.events;grain: [user_id, ^seen] | unknown column
          from: source.events;columns: {twice: {expr: 2 * ^amont}} | "amount"
          from: source.events;columns: {^amont: int} | "amount"
          from: source.events;columns: {^amont: {tests: [not_null]}} | "amount"
          from: source.events;tests: [{expression: ^amont > 0}] | "amount"
          from: source.events;tests: [{unique: [user_id, ^devise]}] | "device"
          from: source.events;tests: [{sql: "select 1 from {{this}} where ^amont < 0"}] | "amount"
          from: source.events;columns: {user_id: {tests: [{relationships: {to: source.users, field: ^userid}}]}} | "user_id"
          from: source.events;join: {source.users: {using: {^userid: user_id}}} | "user_id"
          from: source.events;join: {source.users: {using: [user_id], columns: [^home_twn]}} | "home_town"
          materialization: rollup;from: source.events;grain: [^devise];columns: {n: {agg: count}} | "device"
          materialization: cumulative;from: source.events;grain: [device];columns: {n: {agg: sum, of: ^amont}} | "amount"
          materialization: reduced;from: source.events;grain: [device];columns: {n: {agg: count, where: ^amont > 1}} | "amount"
          materialization: deduped;from: source.events;grain: [device];order_by: [^amont desc] | "amount"
          materialization: scd2;from: source.events;grain: [device];feed: changes;track: [^amont] | "amount"
          materialization: scd1;from: source.events;grain: [device];feed: changes;deleted_when: ^amont = 0 | "amount"
          materialization: union;grain: [user_id];branches: {a: {from: source.users, properties: [^home_twn]}} | "home_town"
          """)
  void aWrongNameIsReportedOnceWhereItStands(String marked, String hint) {
    String before = marked.substring(0, marked.indexOf('^'));
    p.model("m", marked.replace("^", "").replace(';', '\n'));
    String place =
        "m.yml:"
            + before.split(";", -1).length
            + ":"
            + (before.length() - before.lastIndexOf(';'))
            + ":";
    assertThat(p.fails(2, "compile").says(place, hint).err()).containsOnlyOnce("m.yml:");
  }

  @Test
  void aWrongNameFailsOnlyItsModelInOtherCommands() {
    p.write("macros/double.sql", "2 *\n  amont");
    p.write("models/wrong.sql", "select {{> double}} as n from {{source.events}}");
    p.write("models/reader.sql", "select n from {{ref.wrong}}");
    p.write("models/right.sql", "select amount from {{source.events}}");
    p.fails(2, "compile").says("macros/double.sql:2:3").neverSays("reader.sql");
    assertThat(p.call("ls").lines()).hasSize(3);
    p.call("docs");
    p.fails(1, "run");
    assertThat(Stream.of("wrong", "reader", "right").map(name -> p.lastRun(name).status()))
        .containsExactly("failed", "blocked", "success");
  }

  @Test
  void whatTheEngineAcceptsIsNoError() {
    p.model(
        "aliases", "from: source.events\nselect: {a: events.amount + 1, b: a * 2}\nwhere: b > 0");
    p.model(
        "placed",
        "materialization: incremental\nfrom: source.events\nwhere: ds = {{ds}}\ncolumns: {day: {expr: '{{ds}}'}, gone: {description: Stale.}}");
    p.model("renamed", "alias: other\nfrom: source.users");
    p.write("models/by_table.sql", "select other.home_town from {{ref.renamed}}");
    p.model(
        "past",
        "materialization: incremental\ncolumns: {n: bigint}\nsql: select count(previous.n) as n from {{previous}}");
    p.model(
        "tested",
        "from: source.users\ncolumns: {home_town: {tests: [{sql: 'select home_town from (select {{column}} from {{this}}) where false'}]}}");
    p.model(
        "sifted",
        "from: source.users\ntests: [{sql: 'select 1 from {{this}} where this.user_id < 0', where: user_id > 0}]");

    p.call("run");
    p.call("compile").says("placed.yml:4:34: warning: unknown column \"gone\"");
  }

  @Test
  void aSourceHasTheColumnsOfAllItsFiles() {
    p.source("logs", "path: data/logs/**");
    p.csv("logs/site=a/1.csv", "id", "1").csv("logs/site=a/2.csv", "id,middle", "1,2");
    p.write("data/logs/site=b/3.jsonl", "{\"id\": 1}\n".repeat(500) + "{\"late\": 2}\n");
    p.write("models/all.sql", "select * from {{source.logs}}");
    assertThat(output("all")).containsExactly("id", "site", "middle", "late");

    p.write("models/old.sql", "select removed from {{source.logs}}");
    p.fails(2, "compile");
    p.source("logs", "path: data/logs/**\non_removed: keep").call("compile");
    p.source("logs", "path: data/nothing_yet/*.csv").call("compile");
    p.source("logs", "path: data/logs/**\ncolumns: {removed: int}")
        .fails(2, "compile")
        .says("logs.yml:2:11", "no file of");
  }

  @Test
  void whatARunSawOfATableOnlyWarns() {
    p.execute("CREATE TABLE " + p.schema() + ".far (id int, name varchar, ds date)");
    p.source("far", "table: " + p.schema() + ".far");
    p.write("models/all.sql", "select * from {{source.far}}");
    p.model("picked", "from: source.far\nselect: {id: id}");
    p.write("models/carried.sql", "select id, ds from {{ref.picked}}");
    p.write("models/typo.sql", "select nme from {{ref.all}}");
    p.call("compile").neverSays("warning");
    String manifest = p.read(".grainline/manifest.json");

    p.call("run", "--exclude", "typo");
    p.call("compile").says("typo.sql:1:8: warning", "\"name\"", "last run");
    assertThat(p.read(".grainline/manifest.json")).isEqualTo(manifest);
    p.write("models/carried.sql", "select name from {{ref.picked}}").fails(2, "compile");
  }

  @Test
  void theManifestAndTheSelectorTellWhoReadsAColumn() {
    p.write(
        "models/web.sql", "select amount * 2 as twice from {{source.events}} where device = 'web'");
    p.write("models/ids.sql", "select user_id from {{source.events}}");
    p.write("models/opaque.sql", "summarize {{source.events}}");
    p.write("models/top.sql", "select max(twice) as top from {{ref.web}}");
    JsonObject web = described("web");
    assertThat(web.get("understood").getAsBoolean()).isTrue();
    assertThat(web.get("output"))
        .hasToString("[{\"name\":\"twice\",\"type\":\"int\",\"from\":[\"source.events.amount\"]}]");
    assertThat(web.get("uses")).hasToString("[\"source.events.device\",\"source.events.seen_at\"]");
    assertThat(described("opaque").get("understood").getAsBoolean()).isFalse();
    assertThat(described("opaque").getAsJsonArray("uses")).hasSize(4);

    assertThat(p.call("ls", "-s", "column:source.events.Device+").lines())
        .containsExactlyInAnyOrder("web", "opaque", "top");
    assertThat(p.call("ls", "-s", "column:ref.web.twice").lines()).containsExactly("top");
    p.fails(2, "ls", "-s", "column:ref.web.twise").says("\"twice\"");
    p.fails(2, "ls", "-s", "column:ref.ids.user_id").says("matches nothing");
    p.fails(2, "ls", "-s", "column:device").says("column:source.NAME.COLUMN");
  }

  @Test
  void aFingerprintChangesWithWhatItStandsFor() {
    String view =
        "from: source.events\njoin: {source.users: {using: [user_id]}}\nwhere: amount > 0\nselect: {a: amount, town: home_town}\ncolumns: {b: {expr: a + 1}}";
    List<String> before = fingerprints(view);
    BiFunction<String, String, List<Integer>> changed =
        (old, now) -> {
          List<String> after = fingerprints(view.replace(old, now));
          return IntStream.range(0, before.size())
              .filter(i -> !before.get(i).equals(after.get(i)))
              .boxed()
              .toList();
        };
    assertThat(changed.apply("a: amount,", "a: (amount), more: device,")).isEmpty();
    assertThat(changed.apply("a: amount,", "a: -amount,")).containsExactly(1, 3);
    assertThat(changed.apply("a + 1}", "a + 1, type: bigint}")).containsExactly(3);
    assertThat(changed.apply("> 0", "> 1")).containsExactly(0, 1, 2, 3);
    assertThat(changed.apply("[user_id]", "{amount: user_id}")).containsExactly(0, 1, 2, 3);
    assertThat(fingerprints(view.replace("> 0", "> random()"))).containsOnly("");
  }

  /** Those of the rows, and of the columns a, town and b. */
  private List<String> fingerprints(String yaml) {
    p.model("m", yaml);
    NodeColumns m =
        Project.load(p.directory(), new LoadOptions(Optional.empty(), Map.of(), Map.of()))
            .columns()
            .inDetail(Ref.model("m"));
    return Stream.concat(
            Stream.of(m.rowsFingerprint()),
            Stream.of("a", "town", "b")
                .map(name -> m.flow().listed(name).orElseThrow().fingerprint()))
        .map(print -> print.orElse(""))
        .toList();
  }

  @Test
  void aLongChainIsNoDeepCall() {
    p.write("models/m0.sql", "select user_id from {{source.users}}");
    for (int i = 1; i <= 1_000; i++) {
      p.write("models/m" + i + ".sql", "select * from {{ref.m" + (i - 1) + "}}");
    }
    assertThat(p.call("ls", "-s", "column:ref.m999.user_id").lines()).containsExactly("m1000");
  }

  private List<String> output(String model) {
    return described(model).getAsJsonArray("output").asList().stream()
        .map(column -> column.getAsJsonObject().get("name").getAsString())
        .toList();
  }

  private JsonObject described(String model) {
    p.call("compile");
    return JsonParser.parseString(p.read(".grainline/manifest.json"))
        .getAsJsonObject()
        .getAsJsonArray("models")
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .filter(each -> each.get("name").getAsString().equals(model))
        .findFirst()
        .orElseThrow();
  }
}
