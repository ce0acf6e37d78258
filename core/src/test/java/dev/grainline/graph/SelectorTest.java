package dev.grainline.graph;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
  private static final Graph GRAPH =
      new Graph(
          List.of(
              vertex("source.events", "sources/events.yml", ""),
              vertex("ref.clean", "models/staging/clean.sql", "", "source.events"),
              vertex("ref.daily", "models/marts/daily.yml", "core", "ref.clean"),
              vertex("ref.hosts", "models/staging/hosts.yml", "core"),
              vertex("ref.totals", "models/marts/totals.yaml", "", "ref.daily", "ref.hosts")));

  private static Vertex vertex(String ref, String path, String tag, String... parents) {
    return new Vertex(
        Ref.parse(ref).orElseThrow(),
        path,
        tag.isEmpty() ? List.of() : List.of(tag),
        path.contains("marts") ? Optional.of("bi@example.com") : Optional.empty(),
        Stream.of(parents).map(parent -> Ref.parse(parent).orElseThrow()).toList());
  }

  private static String select(List<String> select, String... exclude) {
    return Selector.select(
            GRAPH,
            select,
            List.of(exclude),
            revision -> revision.equals("HEAD~1") ? Set.of(Ref.model("daily")) : Set.of())
        .stream()
        .map(Ref::name)
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          daily                        | daily
          ref.daily                    | daily
          +daily                       | events clean daily
          1+daily                      | clean daily
          clean+                       | clean daily totals
          clean+1                      | clean daily
          1+daily+                     | clean daily totals
          @daily                       | events clean daily hosts totals
          totals   clean               | clean totals
          tag:core,+daily              | daily
          *t?                          | hosts
          source:events+1              | events clean
          source:*                     | events
          events                       | events
          owner:bi@example.com         | daily totals
          path:models/staging          | clean hosts
          ./models/marts/              | daily totals
          models/marts/daily.sql       | daily
          path:models/*/h*.yml         | hosts
          totals.yaml                  | totals
          marts                        | daily totals
          git:HEAD~1+                  | daily totals
          git:main+                    | ''
          git:HEAD~1,hosts             | ''
          """)
  void selects(String selector, String expected) {
    assertThat(select(List.of(selector))).isEqualTo(expected);
  }

  @Test
  void takesEverythingThatIsNotExcluded() {
    assertThat(select(List.of())).isEqualTo("events clean daily hosts totals");
    assertThat(select(List.of(), "daily+", "events")).isEqualTo("clean hosts");
    assertThatThrownBy(() -> select(List.of(), "dayly")).hasMessageContaining("\"daily\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          daily totls+    | did you mean "totals"
          tag:cor         | did you mean "core"
          source:daily    | use one of: events
          path:models/mar | did you mean "models/marts"
          tga:core        | did you mean "tag"
          daily,hosts     | separate them with spaces
          git:            | needs a value
          ++daily         | is not a selector
          daily,          | is not a selector
          ''              | is not a selector
          """)
  void refuses(String selector, String advice) {
    assertThatThrownBy(() -> select(List.of(selector)))
        .isInstanceOfSatisfying(
            GrainlineException.class, e -> assertThat(e.outcome()).isEqualTo(Outcome.INVALID))
        .hasMessageContaining(advice);
  }
}
