package dev.grainline.graph;

import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;

/** Who reads whom. Nothing here recurses, so a chain of models may be of any length. */
public final class Graph {
  private static final Comparator<Ref> BY_NAME =
      Comparator.comparing(Ref::name).thenComparing(ref -> !ref.isSource());

  private final Map<Ref, Vertex> vertices = new LinkedHashMap<>();
  private final Map<Ref, List<Ref>> parents = new HashMap<>();
  private final Map<Ref, List<Ref>> children = new HashMap<>();
  private final List<Ref> order;

  /** A parent that is not among the vertices is ignored: reporting it is the loader's job. */
  public Graph(List<Vertex> vertices) {
    vertices.stream()
        .sorted(Comparator.comparing(Vertex::ref, BY_NAME))
        .forEach(vertex -> this.vertices.put(vertex.ref(), vertex));
    for (Vertex vertex : this.vertices.values()) {
      List<Ref> known =
          vertex.parents().stream()
              .distinct()
              .filter(this.vertices::containsKey)
              .sorted(BY_NAME)
              .toList();
      parents.put(vertex.ref(), known);
      for (Ref parent : known) {
        children.computeIfAbsent(parent, first -> new ArrayList<>()).add(vertex.ref());
      }
    }
    children.replaceAll((parent, readers) -> List.copyOf(readers));
    order = sort();
  }

  /** Every vertex, by name. */
  public List<Vertex> vertices() {
    return List.copyOf(vertices.values());
  }

  /** Parents before children, ties by name. Cycles, and all that reads them, are left out. */
  public List<Ref> order() {
    return order;
  }

  /**
   * One shortest cycle through the first member of each knot. In {@code [a, b, a]}, each reads the
   * next.
   */
  public List<List<Ref>> cycles() {
    if (order.size() == vertices.size()) {
      return List.of();
    }
    Set<Ref> unordered = new LinkedHashSet<>(vertices.keySet());
    order.forEach(unordered::remove);
    return new Cycles(this, unordered).find();
  }

  /** Some vertices, in layers: each is in the one after the last that holds a parent of it. */
  @Internal
  public List<List<Ref>> layers(Set<Ref> among) {
    Map<Ref, Integer> depths = new HashMap<>();
    List<List<Ref>> layers = new ArrayList<>();
    for (Ref ref : order.stream().filter(among::contains).toList()) {
      int depth = 0;
      for (Ref parent : parents(ref)) {
        depth = Math.max(depth, depths.getOrDefault(parent, -1) + 1);
      }
      depths.put(ref, depth);
      if (depth == layers.size()) {
        layers.add(new ArrayList<>());
      }
      layers.get(depth).add(ref);
    }
    return layers;
  }

  public List<Ref> parents(Ref ref) {
    return parents.getOrDefault(ref, List.of());
  }

  public List<Ref> children(Ref ref) {
    return children.getOrDefault(ref, List.of());
  }

  /** All that they read, however indirectly; one of themselves only if another of them reads it. */
  public Set<Ref> ancestors(Collection<Ref> refs) {
    return reach(refs, this::parents, Integer.MAX_VALUE);
  }

  /**
   * All that reads them, however indirectly; one of themselves only if it reads another of them.
   */
  public Set<Ref> descendants(Collection<Ref> refs) {
    return reach(refs, this::children, Integer.MAX_VALUE);
  }

  /** What lies between one and {@code steps} steps away. */
  static Set<Ref> reach(Collection<Ref> from, Function<Ref, List<Ref>> next, int steps) {
    Set<Ref> reached = new LinkedHashSet<>();
    Collection<Ref> frontier = from;
    for (int step = 0; step < steps && !frontier.isEmpty(); step++) {
      List<Ref> further = new ArrayList<>();
      for (Ref ref : frontier) {
        for (Ref neighbour : next.apply(ref)) {
          if (reached.add(neighbour)) {
            further.add(neighbour);
          }
        }
      }
      frontier = further;
    }
    return reached;
  }

  private List<Ref> sort() {
    Map<Ref, Integer> placedParents = new HashMap<>();
    Queue<Ref> free = new PriorityQueue<>(BY_NAME);
    vertices.keySet().stream().filter(ref -> parents(ref).isEmpty()).forEach(free::add);
    List<Ref> sorted = new ArrayList<>();
    while (!free.isEmpty()) {
      Ref ref = free.remove();
      sorted.add(ref);
      for (Ref child : children(ref)) {
        if (placedParents.merge(child, 1, Integer::sum) == parents(child).size()) {
          free.add(child);
        }
      }
    }
    return List.copyOf(sorted);
  }
}
