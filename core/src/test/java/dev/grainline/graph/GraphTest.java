package dev.grainline.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GraphTest {
  /** Each entry is a name, then what it reads. */
  private static Graph graph(String... entries) {
    List<Vertex> vertices = new ArrayList<>();
    for (String entry : entries) {
      List<Ref> refs = refs(entry);
      vertices.add(
          new Vertex(refs.get(0), "", List.of(), Optional.empty(), refs.subList(1, refs.size())));
    }
    return new Graph(vertices);
  }

  private static List<Ref> refs(String names) {
    return Stream.of(names.split(" ", -1)).map(Ref::model).toList();
  }

  @Test
  void ordersParentsFirstAndTiesByName() {
    Graph graph = graph("a z z", "z", "m", "b a m unknown");
    assertThat(graph.order()).isEqualTo(refs("m z a b"));
    assertThat(graph.parents(Ref.model("b"))).isEqualTo(refs("a m"));
    assertThat(graph.ancestors(refs("b"))).hasSameElementsAs(refs("a m z"));
    assertThat(graph.descendants(refs("z"))).hasSameElementsAs(refs("a b"));
    assertThat(graph.cycles()).isEmpty();
  }

  @Test
  void reportsEachCycleOnceAndNotWhatOnlyReadsIt() {
    Graph graph = graph("a b ok", "b c", "c a", "link a", "x link y", "y x", "self self", "ok");
    assertThat(graph.cycles()).containsExactly(refs("a b c a"), refs("self self"), refs("x y x"));
    assertThat(graph.order()).isEqualTo(refs("ok"));
  }

  @Test
  void followsLongChains() {
    String[] chain =
        IntStream.range(0, 20_000).mapToObj(i -> "m" + i + " m" + (i + 1)).toArray(String[]::new);
    assertThat(graph(chain).order()).hasSize(20_000).endsWith(Ref.model("m0"));
    assertThat(graph(chain).ancestors(refs("m0"))).hasSize(19_999);
    chain[19_999] = "m19999 m0";
    assertThat(graph(chain).cycles().get(0)).hasSize(20_001);
  }

  @Property(tries = 200, seed = "1")
  void ordersExactlyWhatReadsNoCycle(@ForAll long seed) {
    Random random = new Random(seed);
    Graph graph =
        graph(
            IntStream.range(0, 8)
                .mapToObj(i -> i + " " + random.nextInt(20) + " " + random.nextInt(20))
                .toArray(String[]::new));
    Set<Ref> tangled = new HashSet<>();
    for (List<Ref> cycle : graph.cycles()) {
      assertThat(cycle).endsWith(cycle.get(0));
      for (int i = 1; i < cycle.size(); i++) {
        assertThat(graph.parents(cycle.get(i - 1))).contains(cycle.get(i));
      }
      tangled.addAll(graph.descendants(cycle));
    }
    assertThat(graph.order()).hasSize(8 - tangled.size()).noneMatch(tangled::contains);
  }
}
