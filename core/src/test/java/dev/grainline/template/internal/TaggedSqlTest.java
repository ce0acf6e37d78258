package dev.grainline.template.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.sql.Value;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.template.Templates;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TaggedSqlTest {
  private final TextFile cents = new TextFile("macros/cents.sql", "round(\n  {{of}} * rate)");
  private final Templates templates =
      new Templates(
          Map.of("cents", cents),
          Map.of("extra", new Value.Chars("a + bonus")),
          "duckdb",
          List.of("duckdb"));

  private TaggedSql tagged(Text text) {
    Diagnostics diagnostics = new Diagnostics();
    TaggedSql sql =
        new TaggedSql(
            templates.compile(new SqlSource(text), diagnostics),
            path -> Optional.of(path.equals(cents.path()) ? cents : text.file()));
    assertThat(diagnostics.all()).isEmpty();
    return sql;
  }

  private static Location place(TaggedSql sql, String word) {
    int from = sql.sql().lastIndexOf(word);
    return sql.locate(new Range(from, from + word.length()));
  }

  @Test
  void aPlaceGoesBackThroughMacrosAndVars() {
    TaggedSql sql =
        tagged(
            Text.of(
                "m.sql",
                "select {{> cents of=price}},\n  {{{var.extra}}}, tax\nfrom {{ ref.daily }} d"));

    assertThat(sql.sql())
        .isEqualTo("select round(\n  price * rate),\n  a + bonus, tax\nfrom {{ref.daily}} d");
    assertThat(place(sql, "rate")).hasToString("macros/cents.sql:2:12");
    assertThat(place(sql, "price")).hasToString("m.sql:1:21");
    assertThat(place(sql, "bonus")).hasToString("m.sql:2:3");
    assertThat(place(sql, "tax"))
        .isEqualTo(new Location("m.sql", 2, 20, 3, "  {{{var.extra}}}, tax"));
    assertThat(place(sql, "{{ref.daily}}")).hasToString("m.sql:3:6");
    assertThat(sql.holeAt(sql.sql().indexOf("daily")).orElseThrow().name()).isEqualTo("daily");
    assertThat(sql.holeAt(0)).isEmpty();
  }

  @Test
  void aPlaceIsExactInEveryStyleOfYamlScalar() {
    for (String tag : List.of("t", "{{ref.t}}")) {
      for (String scalar :
          List.of(
              "select x, x from TAG where x > here",
              "select x,\n  x from TAG\n\n  where x > here",
              "|\n  select x,\n    x from TAG\n  where x > here\n",
              ">- # here\n  select x,\n  x from TAG\n  where x > here\n",
              "'select ''here'', '''' from TAG where ''x'' > here'",
              "\"select \\\"x\\\",\\n\\t'\\u00e9\\\\n\\U0001F600' \\\n  from TAG\\nwhere \\\"x\\\" > here\"")) {
        TextFile file = new TextFile("m.yml", "sql: " + scalar.replace("TAG", tag));
        Yaml.Mapping keys = (Yaml.Mapping) YamlReader.read(file, new Diagnostics()).orElseThrow();
        Text text = ((Yaml.Scalar) keys.find("sql").orElseThrow().value()).text();

        assertThat(place(tagged(text), "here"))
            .as(file.content())
            .isEqualTo(file.locate(file.content().lastIndexOf("here"), 4));
      }
    }
  }
}
