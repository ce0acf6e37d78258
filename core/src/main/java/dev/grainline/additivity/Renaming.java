package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Gives the names under which a column is passed on unchanged: none, if it is dropped. */
interface Renaming {
  List<String> of(String column);

  /** Drops the columns that fail a condition. */
  static Renaming keeping(Predicate<String> isKept) {
    return column -> isKept.test(column) ? List.of(column) : List.of();
  }

  /** From a map of new names to old ones. */
  static Renaming from(Map<String, String> oldNames) {
    Map<String, List<String>> newNames = new HashMap<>();
    oldNames.forEach(
        (name, old) -> newNames.computeIfAbsent(old, unused -> new ArrayList<>()).add(name));
    return column -> newNames.getOrDefault(column, List.of());
  }

  /** Each way to name all of some columns. */
  default List<Set<String>> ofAll(Set<String> columns) {
    List<Set<String>> ways = List.of(Set.of());
    for (String column : columns) {
      ways =
          ways.stream()
              .flatMap(way -> of(column).stream().map(name -> ColumnSets.plus(way, Set.of(name))))
              .limit(ColumnSets.MOST_WAYS)
              .toList();
    }
    return ways;
  }
}
