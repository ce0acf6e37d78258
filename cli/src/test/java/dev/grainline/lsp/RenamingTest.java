package dev.grainline.lsp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RenamingTest extends EditorCase {
  @Test
  void aRenamedModelKeepsItsRows() throws IOException {
    TestProject p =
        shop()
            .write("tests/sane.sql", "select daily.spent from {{ref.daily}} where daily.spent < 0")
            .write("models/daily_2.sql", "select 'ref.daily' as n");
    p.call("run");
    open(p).at("models/top.sql", "ref.da‸ily").rename("spending");
    assertThat(p.read("models/spending.yml")).startsWith("renamed_from: daily\nmaterialization:");
    assertThat(p.read("tests/sane.sql"))
        .isEqualTo("select spending.spent from {{ref.spending}} where spending.spent < 0");
    assertThat(p.read("models/daily_2.sql")).contains("'ref.daily'");
    p.call("run");
    assertThat(p.lastRun("spending").partitions()).isZero();
    assertThat(p.lastRun("totals").partitions()).isZero();
  }

  @Test
  void aModelWithNoYamlIsGivenOne() throws IOException {
    TestProject p = shop().model("last", "from: ref.top");
    open(p).at("models/last.yml", "ref.t‸op").rename("best");
    assertThat(p.read("models/best.yml")).isEqualTo("renamed_from: top\n");
    assertThat(p.read("models/last.yml")).isEqualTo("from: ref.best");
    p.call("compile");
  }

  @Test
  void aColumnIsRenamedWhereverItsNameGoes() throws IOException {
    TestProject p =
        shop()
            .model(
                "passed",
                """
    materialization: table
    from: ref.top
    sort_by: [spent desc]
    columns: {spent: {tests: [{expression: spent > 0}]}}
    unit_tests:
      - {name: one, date: 2024-01-01, given: {ref.top: [{spent: 2}]}, expect: [{spent: 2}]}
    """)
            .model(
                "own",
                "from: ref.passed\nselect: {spent: spent * 2}\ncolumns: {half: {expr: spent / 2}}")
            .write("tests/sane.sql", "select * from {{ref.passed}} p where p.\"spent\" < 0");
    open(p).at("models/totals.yml", "of: sp‸ent").rename("paid");
    for (String path :
        List.of(
            "models/daily.yml",
            "models/totals.yml",
            "models/top.sql",
            "models/passed.yml",
            "tests/sane.sql")) {
      assertThat(p.read(path)).contains("paid").doesNotContain("spent");
    }
    assertThat(p.read("models/own.yml"))
        .isEqualTo(
            "from: ref.passed\nselect: {spent: paid * 2}\ncolumns: {half: {expr: spent / 2}}");
    p.call("run");
    assertThat(p.table("own", "spent")).containsExactly(row(10), row(14));
  }

  @Test
  void aNameThatAKeyOfTheKindGivesIsRenamedInAnotherModelsTest() throws IOException {
    TestProject p =
        shop()
            .model(
                "all",
                "materialization: union\nbranch_column: side\ngrain: [user_id]\nbranches: {a: {from: ref.daily}}")
            .model(
                "sides",
                "sql: select 'a' as side\ncolumns: {side: {tests: [{relationships: {to: ref.all, field: side}}]}}");
    open(p).at("models/sides.yml", "field: si‸de").rename("origin");
    assertThat(p.read("models/all.yml")).contains("branch_column: origin");
    assertThat(p.read("models/sides.yml")).contains("as side\ncolumns: {side:", "field: origin");
  }

  @Test
  void aColumnThatIsPassedOnGetsAnAlias() throws IOException {
    TestProject p = shop();
    open(p).at("models/top.sql", "d.user‸_id").rename("buyer");
    assertThat(p.read("models/daily.yml"))
        .contains("grain: [buyer]", "select user_id as buyer,", "group by user_id");
    assertThat(p.read("models/totals.yml")).contains("- buyer");
    p.call("compile");
  }

  @Test
  void anAliasInsideAQueryChangesOnlyThere() throws IOException {
    TestProject p =
        shop()
            .write(
                "models/top.sql",
                "with c as (select spent * 2 as spent from {{ref.daily}})\nselect spent + 1 as n from c");
    open(p).at("models/top.sql", "spent‸ + 1").rename("twice");
    assertThat(p.read("models/top.sql"))
        .isEqualTo(
            "with c as (select spent * 2 as twice from {{ref.daily}})\nselect twice + 1 as n from c");
  }

  @Test
  void whatWouldBreakIsRefused() throws IOException {
    TestProject p =
        shop()
            .write(
                "models/both.sql",
                "select spent, device from {{ref.daily}} d, {{source.events}} e");
    Editor editor = open(p);
    editor.at("models/top.sql", "d.sp‸ent");
    assertThatThrownBy(() -> editor.rename("user_id")).hasMessageContaining("already");
    assertThatThrownBy(() -> editor.rename("from")).hasMessageContaining("no keyword");
    assertThatThrownBy(() -> editor.rename("amount"))
        .hasMessageContaining("models/both.sql:1")
        .hasMessageContaining("ambiguous");
    assertThatThrownBy(() -> editor.at("models/daily.yml", "am‸ount").rename("n"))
        .hasMessageContaining("the data of source.events");
    assertThatThrownBy(() -> editor.at("models/top.sql", "ref.da‸ily").rename("totals"))
        .hasMessageContaining("already");
    editor.type("models/both.sql", "select spent ((( from {{ref.daily}}");
    assertThatThrownBy(() -> editor.at("models/top.sql", "d.sp‸ent").rename("paid"))
        .hasMessageContaining("both may use");
  }

  @Test
  void aRenameThatWouldCompileAndMeanSomethingElseIsRefused() throws IOException {
    Editor editor =
        open(
            shop()
                .write("models/other.sql", "select 1 as id, 5 as spent")
                .write("models/prices.sql", "select 1 as id, 5 as paid")
                .write("models/reader.sql", "select 1 as n"));
    for (String sql :
        List.of(
            "select user_id, spent * 2 as paid from {{ref.daily}} order by spent limit 1",
            "select spent, user_id + 1 as paid from {{ref.daily}} where paid > spent",
            "select user_id from {{ref.daily}} where exists (select 1 from {{ref.prices}} where id < spent)",
            "select id from {{ref.daily}} natural join {{ref.other}}",
            "select id from {{ref.daily}} natural join {{ref.prices}}",
            "select * from {{ref.daily}} union all by name select * from {{ref.other}}",
            "select to_json(d) as j from {{ref.daily}} d",
            "select k, v from {{ref.daily}} unpivot (v for k in (spent))",
            "select k, v from {{ref.daily}} unpivot (v for k in (columns(* exclude (user_id, ds))))",
            "select greatest(0, *columns('sp.*|user_id')) as n from {{ref.daily}}",
            "select 1 as n {{#postgres}}, spent{{/postgres}} from {{ref.daily}}")) {
      editor.type("models/reader.sql", sql);
      assertThatThrownBy(() -> editor.at("models/top.sql", "d.sp‸ent").rename("paid"), "%s", sql)
          .as(sql)
          .hasMessageContaining("reader");
    }
  }

  @Test
  void aRenameThatWouldLoseHistoryOrMissAUseIsRefused() throws IOException {
    TestProject p = shop().model("reader", "from: ref.daily");
    Editor editor = open(p);
    for (String yaml :
        List.of(
            "materialization: incremental\nfrom: ref.daily\non_change: forward",
            "materialization: table\nfrom: ref.daily\nafter_publish: ['delete from {{this}} where spent < 0']",
            "materialization: union\nbranches: {a: {from: ref.daily}, b: {from: ref.daily, select: {spent: '1'}}}",
            "materialization: union\nbranches: {a: {from: ref.daily, select: {who: user_id}, properties: [spent]}}",
            "enabled: false\nfrom: ref.daily\nwhere: spent > 0")) {
      editor.type("models/reader.yml", yaml);
      assertThatThrownBy(() -> editor.at("models/top.sql", "d.sp‸ent").rename("paid"), "%s", yaml)
          .as(yaml)
          .hasMessageContaining("reader");
    }
    editor.type("models/reader.yml", "from: ref.daily");
    editor.type(
        "grainline.yml", p.read("grainline.yml") + "\ndefaults: {models: {sort_by: [spent]}}\n");
    assertThatThrownBy(() -> editor.at("models/top.sql", "d.sp‸ent").rename("paid"))
        .hasMessageContaining("the defaults of models");
    editor.type("models/daily.yml", "renamed_from: older\n" + p.read("models/daily.yml"));
    assertThatThrownBy(() -> editor.at("models/top.sql", "ref.da‸ily").rename("newer"))
        .hasMessageContaining("renamed_from: older");
  }

  @Test
  void aModelsNameIsFollowedIntoLoopsAndNotIntoText() throws IOException {
    String yaml =
        """
    sql: |
      select 'see daily.csv' as a, 'ref.daily', %1$s.spent {{#ref.%1$s.columns}}, 1 as one_{{name}}{{/ref.%1$s.columns}}
      from {{ref.%1$s}}
    columns: {a: {tests: [{accepted_values: [ref.daily]}]}}
    """;
    TestProject p = shop().model("reader", yaml.formatted("daily"));
    open(p).at("models/top.sql", "ref.da‸ily").rename("spending");
    assertThat(p.read("models/reader.yml")).isEqualTo(yaml.formatted("spending"));
  }

  @Test
  void whatKeepsItsMeaningIsRenamed() throws IOException {
    String sql =
        "select '😀é' as e, %s from (select * from {{ref.daily}}) d join {{ref.top}} t using (user_id, %1$s)\r\norder by %1$s";
    TestProject p =
        shop()
            .write("models/reader.sql", sql.formatted("spent"))
            .model(
                "laid",
                "materialization: table\nfrom: ref.top\nbucket_by: {columns: [spent], buckets: 2}");
    open(p).at("models/top.sql", "d.sp‸ent").rename("paid");
    assertThat(p.read("models/reader.sql")).isEqualToNormalizingNewlines(sql.formatted("paid"));
    assertThat(p.read("models/laid.yml")).contains("[paid]");
  }

  @Test
  void storedStateAndATestOfTwoModelsAreNoObstacle() throws IOException {
    TestProject p =
        shop()
            .model(
                "counted",
                "materialization: rollup\nfrom: ref.daily\ngrain: [user_id]\ncolumns: {mean: {agg: avg, of: spent}}")
            .write(
                "tests/both.sql",
                "select 1 as n from {{ref.counted}} c, {{ref.top}} t where c.user_id < t.user_id - 9");
    Editor editor = open(p);
    editor.at("models/counted.yml", "me‸an").rename("usual");
    editor.at("tests/both.sql", "ref.cou‸nted").rename("usage");
    assertThat(p.read("models/usage.yml")).contains("{usual:");
  }
}
