package dev.grainline.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.eclipse.lsp4j.CompletionItem;
import org.junit.jupiter.api.Test;

class CompletionTest extends EditorCase {
  @Test
  void offersTheColumnsInScope() throws IOException {
    Editor editor = open(shop());
    Function<String, List<String>> in = sql -> editor.type("models/top.sql", sql).completions();
    assertThat(in.apply("select d.‸\nfrom {{ref.daily}} d, {{source.events}} e"))
        .containsExactly("user_id", "spent", "ds");
    assertThat(
            in.apply("with c as (select spent * 2 as twice from {{ref.daily}})\nselect tw‸ from c"))
        .containsExactly("twice");
    assertThat(in.apply("select sum(‸ from {{ref.daily}} d")).contains("spent");
    assertThat(in.apply("select * from {{ref.daily}} d join {{source.events}} e on e.‸"))
        .contains("device")
        .doesNotContain("spent");
    assertThat(in.apply("select d.‸, {{var.none}} from {{ref.daily}} d")).contains("spent");
    assertThat(editor.type("tests/sane.sql", "select * from {{ref.daily}} d where ‸").completions())
        .contains("spent");
    assertThat(
            editor
                .type(
                    "models/top.sql",
                    "select ‸ from (select 1 as \"order\", 2 as \"a b\", 3 as c) t")
                .items())
        .extracting(item -> item.getTextEdit().getLeft().getNewText())
        .containsExactly("\"order\"", "\"a b\"", "c");
  }

  @Test
  void offersWhatATagMayHold() throws IOException {
    Editor editor = open(shop());
    Function<String, List<String>> in = sql -> editor.type("models/top.sql", sql).completions();
    assertThat(in.apply("select * from {{ref.‸")).containsExactly("daily", "totals");
    assertThat(in.apply("select * from {{ source.e‸ }}")).containsExactly("events");
    assertThat(in.apply("select {{var.‸}}")).containsExactly("least");
    assertThat(in.apply("select {{> ‸}}")).containsExactly("cents");
    assertThat(in.apply("select {{‸}}")).contains("ds", "ref.daily", "source.events", "var.least");
  }

  @Test
  void offersTheKeysAndValuesOfTheKind() throws IOException {
    Editor editor = open(shop());
    Function<String, List<String>> in = yaml -> editor.type("models/new.yml", yaml).completions();
    assertThat(in.apply("‸")).contains("materialization", "from");
    assertThat(in.apply("materialization: scd2\nfrom: ref.daily\nfe‸\ngrain: [user_id]\n"))
        .contains("feed", "track")
        .doesNotContain("from", "forget_after");
    assertThat(in.apply("materialization: cumulative\ncolumns:\n  n:\n    ‸\n"))
        .contains("agg", "window");
    assertThat(in.apply("materialization: cumulative\ncolumns:\n  n: {agg: sum, ‸}\n"))
        .contains("of")
        .doesNotContain("agg");
    assertThat(in.apply("materialization: rollup\ncolumns:\n  n: {agg: ‸\n"))
        .contains("sum", "combine")
        .doesNotContain("dates");
    assertThat(in.apply("materialization: ‸")).contains("scd2", "rollup");
    assertThat(in.apply("from: ‸")).contains("ref.daily", "source.events");
    assertThat(in.apply("from: ref.‸")).contains("daily").doesNotContain("events");
    assertThat(in.apply("from: ref.daily\ncolumns:\n  spent:\n    tests: [‸]"))
        .contains("not_null");
    assertThat(in.apply("from: ref.daily\ndescription: The ‸")).isEmpty();
    assertThat(editor.type("models/new.yml", "materialization: scd2\nfeed: ‸").items())
        .extracting((CompletionItem item) -> item.getDocumentation().getLeft())
        .hasSize(2)
        .allMatch(text -> text.length() > 20);
    assertThat(editor.type("grainline.yml", "name: a\ntargets:\n  b:\n    type: ‸").completions())
        .contains("duckdb", "trino", "postgres");
    assertThat(
            editor
                .type("grainline.yml", "name: a\ntargets:\n  b:\n    type: trino\n    ‸")
                .completions())
        .contains("catalog")
        .doesNotContain("path");
  }

  @Test
  void offersColumnsInYaml() throws IOException {
    Editor editor = open(shop());
    Function<String, List<String>> in = yaml -> editor.type("models/new.yml", yaml).completions();
    assertThat(in.apply("sql: |\n  select\n    d.‸\n  from {{ref.daily}} d"))
        .containsExactly("user_id", "spent", "ds");
    assertThat(in.apply("sql: |\n  select\n    ‸\n  from {{ref.daily}} d"))
        .containsExactly("user_id", "spent", "ds");
    assertThat(in.apply("from: ref.daily\nwhere: 1 < ‸")).contains("spent");
    assertThat(in.apply("from: ref.daily\nselect: {who: user_id}\ngrain: [‸"))
        .contains("who")
        .doesNotContain("spent");
    assertThat(
            in.apply(
                "materialization: rollup\nfrom: source.events\ngrain: [device]\ncolumns:\n  n: {agg: sum, of: ‸}"))
        .contains("amount");
    assertThat(in.apply("from: ref.daily\nselect: {who: user_id}\ncolumns:\n  ‸")).contains("who");
  }

  @Test
  void remembersTheColumnsOfAnInputThatIsBroken() throws IOException {
    Editor editor = open(shop());
    editor.type("models/top.sql", "select ‸").completions();
    editor.type("models/daily.yml", "sql: [");
    assertThat(editor.type("models/top.sql", "select d.‸ from {{ref.daily}} d").completions())
        .contains("spent");
  }
}
