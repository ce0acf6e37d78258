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
}
