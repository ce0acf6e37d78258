package dev.grainline.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class NavigationTest extends EditorCase {
  @Test
  void hoverTellsTheTypeDescriptionGrainAndAdditivity() throws IOException {
    Editor editor = open(shop());
    assertThat(editor.at("models/top.sql", "d.sp‸ent").hover())
        .contains("ref.daily.spent", "Spent that day.", "`user_id`, `ds`");
    assertThat(editor.at("models/top.sql", "d.us‸er_id").hover()).contains("`int`");
    assertThat(editor.at("models/totals.yml", "so_‸far").hover()).contains("not across time");
    assertThat(editor.at("models/totals.yml", "ref.da‸ily").hover())
        .contains("incremental, by the day", "\\<b\\>user", "- `spent`");
    assertThat(editor.at("models/top.sql", "sel‸ect").hover()).isEmpty();
  }

  @Test
  void goesToWhereANameIsMade() throws IOException {
    Editor editor = open(shop());
    assertThat(editor.at("models/top.sql", "{{ref.da‸ily").definition())
        .containsExactly("models/daily.yml:1:1");
    assertThat(editor.at("models/top.sql", "d.sp‸ent").definition())
        .containsExactly("models/daily.yml:5:34");
    assertThat(editor.at("models/totals.yml", "of: sp‸ent").definition())
        .containsExactly("models/daily.yml:5:34");
    assertThat(editor.at("models/daily.yml", "am‸ount").definition())
        .containsExactly("sources/events.yml:3:45");
    assertThat(
            editor
                .type("models/top.sql", "with c as (select 1 as n)\nselect n‸ + 1 as m from c")
                .definition())
        .containsExactly("models/top.sql:1:24");
    assertThat(editor.type("models/top.sql", "select 1 as n order by n‸").definition())
        .containsExactly("models/top.sql:1:13");
    assertThat(editor.type("models/top.sql", "select {{> ce‸nts value=\"1\"}}").definition())
        .containsExactly("macros/cents.sql:1:1");
  }

  @Test
  void findsEachUseAndNoNamesake() throws IOException {
    Editor editor =
        open(
            shop()
                .write("models/other.sql", "select 1 as spent")
                .write("models/last.sql", "select spent + 1 as n from {{ref.top}}"));
    assertThat(editor.at("models/daily.yml", "as sp‸ent").references())
        .containsExactlyInAnyOrder(
            "models/daily.yml:5:34",
            "models/daily.yml:8:3",
            "models/totals.yml:6:26",
            "models/totals.yml:6:40",
            "models/top.sql:1:19",
            "models/top.sql:3:9",
            "models/last.sql:1:8");
    assertThat(editor.at("models/top.sql", "ref.da‸ily").references())
        .containsExactlyInAnyOrder(
            "models/daily.yml:1:1", "models/top.sql:2:12", "models/totals.yml:2:11");
  }
}
