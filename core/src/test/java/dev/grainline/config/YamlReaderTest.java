package dev.grainline.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlReaderTest {
  private final Diagnostics diagnostics = new Diagnostics();

  private Optional<Yaml> read(String content) {
    return YamlReader.read(new TextFile("m.yml", content), diagnostics);
  }

  private static String flat(Yaml yaml) {
    if (yaml instanceof Yaml.Mapping mapping) {
      return mapping.entries().stream()
          .map(entry -> entry.key() + "=" + flat(entry.value()))
          .collect(joining("; ", "{", "}"));
    }
    return yaml instanceof Yaml.Sequence list
        ? list.items().stream().map(YamlReaderTest::flat).collect(joining("; ", "[", "]"))
        : ((Yaml.Scalar) yaml).value();
  }

  private static Yaml.Scalar scalar(Yaml mapping, String key) {
    return (Yaml.Scalar) ((Yaml.Mapping) mapping).find(key).orElseThrow().value();
  }

  private String onlyError() {
    assertThat(diagnostics.all()).hasSize(1);
    return diagnostics.all().get(0).render();
  }

  @Test
  void scalarsKeepTheirSpelling() {
    Yaml yaml = read("\uFEFFa: no\r\nb: 12:30\r\nc: 007\r\nd: !!str 1\r\n---\r\n").orElseThrow();
    assertThat(flat(yaml)).isEqualTo("{a=no; b=12:30; c=007; d=1}");
    assertThat(scalar(yaml, "d").isPlain()).isFalse();
    assertThat(diagnostics.all()).isEmpty();
  }

  @Test
  void anEmptyFileIsNull() {
    for (String content : List.of("", "# nothing\n", "---\n")) {
      assertThat(((Yaml.Scalar) read(content).orElseThrow()).isNull()).isTrue();
    }
  }

  @Test
  void placesSurviveWideCharactersAnywhereInTheParsersBuffer() {
    for (int padding = 1015; padding < 1030; padding++) {
      Yaml yaml = read("a: " + "x".repeat(padding) + "😀😀\nb: here\n").orElseThrow();
      assertThat(scalar(yaml, "a").value()).endsWith("x😀😀");
      assertThat(scalar(yaml, "b").at()).isEqualTo(new Location("m.yml", 2, 4, 4, "b: here"));
    }
  }

  @Test
  void placesInsideABlock() {
    Text sql = scalar(read("sql: | # x\n  select x\n  from x\n").orElseThrow(), "sql").text();
    assertThat(sql.at()).hasToString("m.yml:2:3");
    assertThat(sql.locate(sql.value().lastIndexOf('x'), 1)).hasToString("m.yml:3:8");
  }

  @Test
  void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() {
    Yaml yaml =
        read("[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {x: 0, <<: [*a, *b], z: 3}]").orElseThrow();
    assertThat(flat(yaml)).endsWith("{x=0; y=1; z=3}]");
    assertThat(diagnostics.all()).isEmpty();
  }

  @Test
  void aRepeatedKeyIsReportedAndReadingGoesOn() {
    assertThat(flat(read("a: 1\nb: 2\na: 3\n").orElseThrow())).isEqualTo("{a=1; b=2}");
    assertThat(onlyError()).contains("m.yml:3:1", "repeated", "line 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: decimal(10,2), b: int}          | {a=decimal(10,2); b=int}
          {a: map(int, decimal(9,2))}         | {a=map(int, decimal(9,2))}
          {a: row(x int, y int, z int), b: c} | {a=row(x int, y int, z int); b=c}
          [int, decimal(10,2), date]          | [int; decimal(10,2); date]
          [e: coalesce(a, 0) > 1, unique]     | [{e=coalesce(a, 0) > 1}; unique]
          """)
  void aValueSplitAtItsCommaIsReportedOnceAndReadAsMeant(String written, String meant) {
    assertThat(flat(read(written).orElseThrow())).isEqualTo(meant);
    assertThat(onlyError()).contains("at the comma", "put it in quotes: \"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a:~→b: 1                            | 2:1  | use spaces
          sql: {{ref.x}}                      | 1:6  | template is not quoted
          sql: {{ds}} > 1                     | 1:13 | template is not quoted
          t: [{sql: select * from {{this}}}]  | 1:25 | template is not quoted
          a: 1~---~b: 2                       | 2:1  | second YAML document
          a: !env HOME                        | 1:4  | tag
          a: !!java.io.File x                 | 1:4  | tag
          a: "open~b: 1                       | 1:4  | never closed
          a: "\\d+"                           | 1:6  | single quotes
          path: *.csv                         | 1:7  | in quotes
          a: note: this                       | 1:8  | in quotes
          a:~    b: 1~  c: 2                  | 3:3  | indent
          a: 1~b~c: 2                         | 2:1  | colon
          a: [1, 2~b: 3                       | 2:2  | line 1
          where: "a" = 1                      | 1:12 | in quotes
          a: {b: ${HOME}}                     | 1:9  | "${NAME}"
          a:\u00a0x~b: 1                      | 1:3  | no-break space
          a:~\u00a0\u00a0b: 1                 | 2:1  | no-break space
          a: &a [*a]                          | 1:4  | alias of itself
          a: {<<: 1}                          | 1:5  | merges maps
          """)
  void mistakesHaveAPlaceAndAFix(String content, String place, String words) {
    read(content.replace('~', '\n').replace('→', '\t'));
    assertThat(onlyError()).startsWith("m.yml:" + place + ":").contains(words);
  }

  @Test
  void theProjectFileIsNeverQuoted() {
    for (String value : List.of("*s3cret", "!s3cret", "\"s3cret", "@s3cret", "[s3cret(a,b)]")) {
      Diagnostics found = new Diagnostics();
      YamlReader.read(new TextFile("grainline.yml", "password: " + value), found);
      assertThat(found.all()).hasSize(1);
      assertThat(found.all().get(0).render())
          .startsWith("grainline.yml:1:")
          .doesNotContain("s3cret");
    }
  }

  @Test
  void aliasesThatMultiplyAreRefused() {
    StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 30; i++) {
      laughs.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(9) + "]\n");
    }
    assertThat(read(laughs.toString())).isEmpty();
    assertThat(onlyError()).contains("1,000,000 values");
  }

  @Test
  void manyPlainAliasesAreFine() {
    assertThat(read("- &a {x: 1}\n" + "- *a\n".repeat(5000))).isPresent();
  }

  @Test
  void aLargeFileOnOneLineIsRead() {
    Yaml list = read("[" + "{a: 1},".repeat(100_000) + "]\n").orElseThrow();
    assertThat(((Yaml.Sequence) list).items()).hasSize(100_000);
  }

  @Test
  void aCodeFenceIsNamed() {
    read("```yaml\na: 1\n```\n");
    assertThat(onlyError()).contains("Markdown code fence");
  }

  @Test
  void deepNestingIsRefused() {
    assertThat(read("[".repeat(100_000))).isEmpty();
    assertThat(onlyError()).contains("64 deep");
  }

  @Test
  void aHugeFileIsRefused() {
    assertThat(read("a: " + "x".repeat(2_000_000))).isEmpty();
    assertThat(onlyError()).contains("2,000,000 characters");
  }
}
