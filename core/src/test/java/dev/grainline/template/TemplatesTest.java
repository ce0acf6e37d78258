package dev.grainline.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.config.Named;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.sql.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplatesTest {
  private static final String VARS =
      """
      who: "O'Brien <&> {{ds}}"
      n: -3
      day: 2024-01-31
      sizes: [1, 2]
      none: []
      yes: true
      rates: {eu: {vat: 0.2}}
      columns: [{name: a, on: true}, {name: b, on: false}]
      """;
  private static final Map<String, String> MACROS =
      Map.of(
          "twice", "2 * ({{value}})\n",
          "pkg/twice", "2 * ({{value}})",
          "pkg/four", "{{> twice value=\"{{> twice value={{x}}}}\"}}",
          "noted", "1 -- it's one\n",
          "cents", "{{amount}} / {{#scale}}{{scale}}{{/scale}}{{^scale}}100{{/scale}}",
          "each", "{{#items}}f({{.}}){{/items}}",
          "label", "'{{text}}'",
          "forever", "{{> forever}}",
          "broken", "select\n  {{#duckdb}} 1",
          "gaps", "select {{column}} + {{step}}\nfrom {{other}}");

  private final Diagnostics diagnostics = new Diagnostics();

  private Yaml yaml(String content) {
    return YamlReader.read(new TextFile("m.yml", content), diagnostics).orElseThrow();
  }

  private Templates templates(Map<String, String> macros) {
    Map<String, TextFile> files = new HashMap<>();
    macros.forEach((name, sql) -> files.put(name, new TextFile("macros/" + name + ".sql", sql)));
    Value.Fields vars = (Value.Fields) Shapes.VALUE.read(yaml(VARS), diagnostics).orElseThrow();
    return new Templates(files, vars.fields(), "duckdb", List.of("duckdb", "trino"));
  }

  private Template compile(String sql) {
    return templates(MACROS).compile(new SqlSource(Text.of("m.sql", sql)), diagnostics);
  }

  private static String shown(Template template) {
    return template.render(hole -> "<" + hole.kind() + hole.name() + ">").replace('\n', '~');
  }

  private String onlyError() {
    assertThat(diagnostics.all()).hasSize(1);
    return diagnostics.all().get(0).render();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {{ref.a}} {{ source.b }} {{as_of.c}} {{previous}}        | <REFa> <SOURCEb> <AS_OFc> <PREVIOUS>
          {{ds}} {{next_ds}} {{this}} {{column}}                   | <DS> <NEXT_DS> <THIS> <COLUMN>
          {{var.who}}                                              | 'O''Brien <&> {{ds}}'
          {{{var.who}}}!                                           | O'Brien <&> {{ds}}!
          1-{{var.n}}, interval '{{var.n}}' day                    | 1-(-3), interval '-3' day
          {{var.day}} {{var.sizes}} {{var.rates.eu.vat}}           | DATE '2024-01-31' 1, 2 0.2
          {{#var.sizes}}{{.}} n{{{.}}}{{^last}}, {{/last}}{{/var.sizes}} | 1 n1, 2 n2
          {{#var.columns}}{{#on}}{{{name}}}{{/on}}{{/var.columns}} | a
          {{#var.sizes}}{{#var.day}}{{^last}}x{{/last}}{{/var.day}}{{/var.sizes}} | x
          {{#var.none}}a{{/var.none}}{{^var.none}}b{{/var.none}}   | b
          a{{#var.yes}}~b{{/var.yes}}~c                            | a~b~c
          {{#duckdb}}a{{/duckdb}}{{#trino}}{{ref.b}}{{/trino}}     | a
          a{{! don't -- mind }} {{ds}}                             | a <DS>
          -- {{ref.a}} {{ ref('b') }} {{~/* {{#x}} */ {{ds}}       | -- {{ref.a}} {{ ref('b') }} {{~/* {{#x}} */ <DS>
          '--' {{ds}} like '{%' {'a': {'b': {{var.n}}}}            | '--' <DS> like '{%' {'a': {'b': (-3)}}
          {{> twice value="1 + 2"}} as six                         | 2 * (1 + 2) as six
          {{> twice value=coalesce(a, 'x y')}}                     | 2 * (coalesce(a, 'x y'))
          {{> twice value="\\"Order ID\\""}}                       | 2 * ("Order ID")
          {{> pkg/four~  x="{{ref.a}}" }}                          | 2 * (2 * (<REFa>))
          {{> noted}} as one                                       | 1 -- it's one~ as one
          {{> cents amount=a}}, {{> cents amount=a scale=10}}      | a / 100, a / 10
          {{> each items={{var.sizes}}}}                           | f(1)f(2)
          """)
  void expands(String sql, String expected) {
    assertThat(shown(compile(sql.replace('~', '\n')))).isEqualTo(expected);
    assertThat(diagnostics.all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a~ {{rfe.orders}}              | m.sql:2:2  | did you mean "ref.orders"
          {{var.woh}}                    | m.sql:1:1  | did you mean "who"
          {{who}}                        | m.sql:1:1  | write {{var.who}}
          {{ref}}                        | m.sql:1:1  | write {{ref.NAME}}
          {{var.sizes.clear}}            | m.sql:1:1  | var.sizes has no field "clear"
          {{#duckbd}}a{{/duckbd}}        | m.sql:1:1  | did you mean "duckdb"
          ds = '{{ds}}'                  | m.sql:1:7  | write {{ds}} with no quotes
          {{> label text={{ds}}}}        | m.sql:1:16 | write {{ds}} with no quotes
          '{{var.who}}'                  | m.sql:1:2  | {{{var.who}}}
          from {{ ref('x') }}            | m.sql:1:6  | write {{ref.x}}
          {{ source("raw", "x") }}       | m.sql:1:1  | write {{source.x}}
          a {% if x %}                   | m.sql:1:3  | Jinja
          a {{ref.x                      | m.sql:1:3  | never closed
          a {{{var.n}} b                 | m.sql:1:3  | }}}
          a {{}}                         | m.sql:1:3  | empty
          a {{#duckdb}} b                | m.sql:1:3  | {{/duckdb}}
          a {{#duckdb}} b {{/trino}}     | m.sql:1:3  | {{/duckdb}}
          a {{/duckdb}}                  | m.sql:1:3  | not open
          {{=< >=}}                      | m.sql:1:1  | no {{= tag
          {{> twise value=1}}            | m.sql:1:1  | did you mean "twice"
          {{> ../../etc/hosts}}          | m.sql:1:1  | unknown macro
          a {{> twice}}                  | m.sql:1:3  | needs the argument "value"
          {{> twice valeu=1}}            | m.sql:1:11 | did you mean "value"
          {{> twice value=1 value=2}}    | m.sql:1:19 | repeated
          {{> twice value=1 + 2}}        | m.sql:1:1  | cannot be read
          {{> forever}}                  | macros/forever.sql:1:1 | 32 deep
          {{> broken}}                   | macros/broken.sql:2:3  | never closed
          """)
  void mistakesHaveAPlaceAndAFix(String sql, String place, String words) {
    compile(sql.replace('~', '\n'));
    assertThat(onlyError()).startsWith(place + ":").contains(words);
  }

  @Test
  void holesAfterAMistakeAreStillFound() {
    assertThat(compile("{{nope}} {{ref.a}}").holes()).hasSize(1);
  }

  @Test
  void partsKnowTheirLinesInYamlAndInMacros() {
    Yaml block = yaml("|\n  select {{ds}},\n    {{ds}}, {{> twice value=1}}\n  from {{ref.a}}\n");
    Template template =
        templates(MACROS).compile(Shapes.SQL.read(block, diagnostics).orElseThrow(), diagnostics);
    assertThat(template.parts().stream().map(part -> part.at().toString()))
        .containsExactly(
            "m.yml:2:3",
            "m.yml:2:10",
            "m.yml:2:16",
            "m.yml:3:5",
            "m.yml:3:11",
            "macros/twice.sql:1:1",
            "m.yml:3:29",
            "macros/twice.sql:1:15",
            "m.yml:3:32",
            "m.yml:4:8");
  }

  @Test
  void yamlCallsAMacroWithValuesAndTags() {
    List<Named<Value>> args =
        Shapes.mapOf(Shapes.VALUE)
            .read(yaml("{step: 1, other: '{{ref.a}}'}"), diagnostics)
            .orElseThrow();
    assertThat(shown(templates(MACROS).macro(Text.of("m.yml", "gaps"), args, diagnostics)))
        .isEqualTo("select <COLUMN> + 1~from <REFa>");
    assertThat(diagnostics.all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, pieces", "1000, characters"})
  void macrosThatMultiplyAreRefused(int width, String limit) {
    Map<String, String> macros = new HashMap<>(Map.of("m0", "x".repeat(width)));
    for (int i = 1; i <= 20; i++) {
      macros.put("m" + i, ("{{> m" + (i - 1) + "}}").repeat(10));
    }
    templates(macros).compile(new SqlSource(Text.of("m.sql", "{{> m20}}")), diagnostics);
    assertThat(onlyError()).contains("past the limit", limit);
  }

  @Test
  void tooManyTagsAreRefused() {
    compile("{{ds}} ".repeat(10_001));
    assertThat(onlyError()).contains("10,000 tags");
  }

  @Test
  void deepSectionsAreRefused() {
    compile("{{#duckdb}}".repeat(10_000));
    assertThat(onlyError()).contains("32 deep");
  }
}
