package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Gives the names under which a column is passed on unchanged: none, if it is dropped. */
interface Renaming {
  List<String> ofColumn(String column);

  /** Drops the columns that fail a condition. */
  static Renaming keeping(Predicate<String> isKept) {
    return column -> isKept.test(column) ? List.of(column) : List.of();
  }

  static Renaming dropping(String dropped) {
    return keeping(column -> !column.equals(dropped));
  }

  /** From a map of new names to old ones. */
  static Renaming from(Map<String, String> oldNames) {
    Map<String, List<String>> newNames = new HashMap<>();
    oldNames.forEach(
        (name, old) -> newNames.computeIfAbsent(old, unused -> new ArrayList<>()).add(name));
    return column -> newNames.getOrDefault(column, List.of());
  }

  /** Renames marks too. */
  static Renaming ofAnything(Function<String, List<String>> names) {
    return new Renaming() {
      @Override
      public List<String> ofColumn(String column) {
        return names.apply(column);
      }

      @Override
      public List<String> ofMark(String mark) {
        return names.apply(mark);
      }
    };
  }

  default List<String> ofMark(String mark) {
    return List.of(mark);
  }

  /** The new names of a column, a mark or a fact. */
  default List<String> of(String name) {
    String subject = ColumnSets.subject(name);
    List<String> names = ColumnSets.isMark(subject) ? ofMark(subject) : ofColumn(subject);
    return subject.length() == name.length()
        ? names
        : names.stream().map(each -> each + name.substring(subject.length())).toList();
  }

  /** Every new name of any of some columns. */
  default Set<String> ofAny(Set<String> columns) {
    Set<String> names = new TreeSet<>();
    columns.forEach(column -> names.addAll(of(column)));
    return names;
  }

  /** Each way to name all the columns of one of some sets. */
  default List<Set<String>> ofAll(List<Set<String>> sets) {
    List<Set<String>> all = new ArrayList<>();
    for (Set<String> columns : sets) {
      List<Set<String>> ways = List.of(Set.of());
      for (String column : columns) {
        List<Set<String>> longer = new ArrayList<>();
        for (String name : ways.isEmpty() ? List.<String>of() : of(column)) {
          ways.forEach(way -> longer.add(ColumnSets.plus(way, Set.of(name))));
        }
        ways = longer.subList(0, Math.min(longer.size(), ColumnSets.MOST_WAYS));
      }
      all.addAll(ways);
    }
    return ColumnSets.least(all);
  }
}
