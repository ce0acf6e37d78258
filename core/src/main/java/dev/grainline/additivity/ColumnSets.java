package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Sets of column names, which this package holds in lower case and in order. */
final class ColumnSets {
  /** Bounds the alternatives that aliases of aliases can make. */
  static final int MOST_WAYS = 64;

  static final Set<String> DS = Set.of(TimeSql.DS);

  /** Stands for the place in an array. After the array's name, it stands for its elements. */
  static final String SLOT = "[]";

  private ColumnSets() {}

  static String of(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static Set<String> of(Collection<String> names) {
    return names.stream().map(ColumnSets::of).collect(Collectors.toCollection(TreeSet::new));
  }

  static Set<String> plus(Set<String> some, Set<String> more) {
    Set<String> all = new TreeSet<>(some);
    all.addAll(more);
    return all;
  }

  static Set<String> minus(Set<String> some, Set<String> others) {
    Set<String> rest = new TreeSet<>(some);
    rest.removeAll(others);
    return rest;
  }
}
