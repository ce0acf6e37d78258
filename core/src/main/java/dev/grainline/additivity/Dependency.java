package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Rows that agree in some columns agree in others. With no {@code from}, all rows do. */
record Dependency(Set<String> from, Set<String> to) {
  static Dependency of(String from, String to) {
    return new Dependency(Set.of(from), Set.of(to));
  }

  static Dependency fixing(Set<String> columns) {
    return new Dependency(Set.of(), columns);
  }

  /** Some columns, with all that they decide. */
  static Set<String> closure(Set<String> columns, List<Dependency> all) {
    Set<String> closure = columns;
    for (int known = -1; known < closure.size(); ) {
      known = closure.size();
      for (Dependency each : all) {
        if (closure.containsAll(each.from) && !closure.containsAll(each.to)) {
          closure = ColumnSets.plus(closure, each.to);
        }
      }
    }
    return closure;
  }

  /** Some sets that tell rows apart, with the others that then do. */
  static List<Set<String>> alternatives(List<Set<String>> sets, List<Dependency> all) {
    List<Set<String>> ways = sets;
    for (int turn = 0; turn < Math.min(2, all.size()); turn++) {
      for (Dependency each : all) {
        List<Set<String>> more = new ArrayList<>(ways);
        for (Set<String> way : ways) {
          if (!Collections.disjoint(way, each.to)) {
            more.add(ColumnSets.plus(ColumnSets.minus(way, each.to), each.from));
          }
        }
        ways = more.size() == ways.size() ? ways : ColumnSets.least(more);
      }
    }
    return ways;
  }
}
