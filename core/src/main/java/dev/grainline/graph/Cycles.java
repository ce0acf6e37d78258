package dev.grainline.graph;

import static java.util.Objects.requireNonNull;

import dev.grainline.model.Ref;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** Finds the strongly connected components (Kosaraju's way), and a cycle in each. */
final class Cycles {
  private final Graph graph;
  private final Set<Ref> suspects;

  /** The suspects are what could not be ordered, by name; they include their own descendants. */
  Cycles(Graph graph, Set<Ref> suspects) {
    this.graph = graph;
    this.suspects = suspects;
  }

  List<List<Ref>> find() {
    Set<Ref> unassigned = new HashSet<>(suspects);
    List<List<Ref>> cycles = new ArrayList<>();
    for (Ref root : lastFinishedFirst()) {
      if (unassigned.contains(root)) {
        Set<Ref> knot =
            Graph.reach(List.of(root), ref -> parentsAmong(ref, unassigned), Integer.MAX_VALUE);
        unassigned.remove(root);
        knot.forEach(unassigned::remove);
        if (!knot.isEmpty()) {
          cycles.add(shortestCycle(Collections.min(knot), knot));
        }
      }
    }
    cycles.sort(Comparator.comparing(cycle -> cycle.get(0)));
    return cycles;
  }

  private record Visit(Ref ref, Iterator<Ref> children) {}

  private Deque<Ref> lastFinishedFirst() {
    Deque<Ref> finished = new ArrayDeque<>();
    Set<Ref> seen = new HashSet<>();
    Deque<Visit> path = new ArrayDeque<>();
    for (Ref root : suspects) {
      if (seen.add(root)) {
        path.push(new Visit(root, graph.children(root).iterator()));
      }
      while (!path.isEmpty()) {
        Iterator<Ref> children = path.getFirst().children();
        if (!children.hasNext()) {
          finished.push(path.pop().ref());
          continue;
        }
        Ref child = children.next();
        if (seen.add(child)) {
          path.push(new Visit(child, graph.children(child).iterator()));
        }
      }
    }
    return finished;
  }

  private List<Ref> shortestCycle(Ref start, Set<Ref> knot) {
    Map<Ref, Ref> readers = new HashMap<>();
    Queue<Ref> queue = new ArrayDeque<>(List.of(start));
    while (!readers.containsKey(start)) {
      Ref reader = queue.remove();
      for (Ref parent : parentsAmong(reader, knot)) {
        if (readers.putIfAbsent(parent, reader) == null) {
          queue.add(parent);
        }
      }
    }
    Deque<Ref> cycle = new ArrayDeque<>(List.of(start));
    do {
      cycle.push(requireNonNull(readers.get(cycle.getFirst())));
    } while (!cycle.getFirst().equals(start));
    return List.copyOf(cycle);
  }

  private List<Ref> parentsAmong(Ref ref, Set<Ref> among) {
    return graph.parents(ref).stream().filter(among::contains).toList();
  }
}
