package dev.grainline.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProblemsTest extends EditorCase {
  private static boolean any(List<String> problems) {
    return !problems.isEmpty();
  }

  @Test
  void anUnsavedMistakeIsMarkedUntilItIsPutRight() throws IOException {
    Editor editor =
        open(shop())
            .type("models/top.sql", "select '😀' as face,\r\n  '😀', spe‸t from {{ref.daily}} d");
    assertThat(editor.problems("models/top.sql", ProblemsTest::any))
        .containsExactly("2:9 unknown column \"spet\"\ndid you mean \"spent\"?");
    editor.insert("n");
    assertThat(editor.problems("models/top.sql", List::isEmpty)).isEmpty();
  }

  @Test
  void anEditShowsWhatItBreaksDownstream() throws IOException {
    TestProject p = shop();
    String daily = p.read("models/daily.yml");
    Editor editor = open(p).type("models/daily.yml", daily);
    editor.problems("models/daily.yml", List::isEmpty);
    editor.type("models/daily.yml", daily.replace("spent", "paid"));
    assertThat(editor.problems("models/totals.yml", ProblemsTest::any))
        .allMatch(each -> each.startsWith("6:") && each.contains("unknown column \"spent\""));
    assertThat(editor.problems("models/top.sql", ProblemsTest::any)).hasSize(2);
    editor.type("models/daily.yml", daily);
    editor.problems("models/top.sql", List::isEmpty);
  }

  @Test
  void aWrongSumIsMarkedInAFileThatWasNeverSaved() throws IOException {
    Editor editor =
        open(shop()).type("models/all.sql", "select sum(so_far) as n from {{ref.totals}} t");
    assertThat(editor.problems("models/all.sql", ProblemsTest::any))
        .singleElement()
        .asString()
        .startsWith("1:8 ")
        .contains("does not add");
  }

  @Test
  void editsOfMacrosTestsAndSettingsCount() throws IOException {
    Editor editor =
        open(
            shop()
                .write(
                    "models/big.sql",
                    "select {{> cents value=\"spent\"}} as c from {{ref.daily}} d"));
    editor.type("macros/cents.sql", "({{value}} * rate)");
    assertThat(editor.problems("macros/cents.sql", ProblemsTest::any).get(0))
        .contains("1:14 unknown column \"rate\"");
    editor.type("tests/sane.sql", "select * from {{ref.daily}} d where spend < 0");
    assertThat(editor.problems("tests/sane.sql", ProblemsTest::any).get(0)).contains("\"spend\"");
    editor.type("grainline.yml", "name: [\n");
    editor.problems("grainline.yml", ProblemsTest::any);
    assertThat(editor.type("models/top.sql", "select ‸ from {{ref.daily}} d").completions())
        .contains("spent");
  }

  @Test
  void aFixThatAMessageSpellsOutIsOffered() throws IOException {
    Editor editor = open(shop());
    assertThat(editor.type("models/top.sql", "select d.sp‸et from {{ref.daily}} d").fixes())
        .containsExactly("select d.spent from {{ref.daily}} d");
    assertThat(editor.type("models/top.sql", "select 1 as n from {{ref.da‸yly}}").fixes())
        .containsExactly("select 1 as n from {{ref.daily}}");
    assertThat(editor.type("models/top.sql", "select 1 as n from {{ref.ev‸ents}}").fixes())
        .containsExactly("select 1 as n from {{source.events}}");
    assertThat(
            editor
                .type("models/top.sql", "select us‸er_id from {{ref.daily}} a, {{ref.totals}} b")
                .fixes())
        .extracting(sql -> sql.substring(7, 16))
        .containsExactly("a.user_id", "b.user_id");
    assertThat(editor.type("models/new.yml", "from: ref.daily\ngr‸ian: [user_id]").fixes())
        .containsExactly("from: ref.daily\ngrain: [user_id]");
  }

  @Test
  void aFixKeepsTheQuotesThatANameNeeds() throws IOException {
    Editor editor =
        open(
            shop()
                .write("models/odd.sql", "select 1 as unit, 2 as \"unit price\", 3 as \"unit-1\""));
    assertThat(editor.type("models/top.sql", "select unit_pr‸ice from {{ref.odd}}").fixes())
        .containsExactly("select \"unit price\" from {{ref.odd}}");
    assertThat(
            editor
                .type("models/top.sql", "select \"un‸it-1\" from {{ref.odd}} a, {{ref.odd}} b")
                .fixes())
        .contains("select a.\"unit-1\" from {{ref.odd}} a, {{ref.odd}} b");
  }

  @Test
  void noPrefixOfAFileFailsARequest() throws IOException {
    TestProject p = shop();
    Editor editor = open(p);
    int step = Integer.getInteger("grainline.step", 13);
    for (String path :
        List.of("models/daily.yml", "models/totals.yml", "models/top.sql", "sources/events.yml")) {
      String text = p.read(path);
      for (int end = 0; end < text.length(); end += step) {
        editor.type(path, text.substring(0, end) + "‸");
        editor.completions();
        editor.hover();
        editor.references();
      }
      editor.type(path, text);
    }
    assertThat(editor.type("models/top.sql", "select ‸ from {{ref.daily}} d").completions())
        .contains("spent");
    assertThat(p.directory().resolve(".grainline"))
        .as("nothing is opened or written")
        .doesNotExist();
  }
}
