package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Sets of column names, which this package holds in lower case and in order. Beside columns they
 * may hold marks, which no renaming touches, and facts, which follow their column.
 */
final class ColumnSets {
  /** Bounds the alternatives that aliases of aliases can make. */
  static final int MOST_WAYS = 32;

  static final Set<String> DS = Set.of(TimeSql.DS);

  private static final String MARK = "\0";
  private static final String FACT = "\1";
  private static final String NUMBER = "\2";

  private static final Pattern NUMBERED = Pattern.compile(NUMBER + "\\d+");

  /** Stands for the place in an array. Before a name, it stands for that field of the element. */
  static final String SLOT = MARK + "[]";

  /** The partition that a query is evaluated for. */
  static final String PARTITION = MARK + "ds";

  /** As the dimension of a claim, the one partition of each period that a filter leaves. */
  static final String MOMENT = MARK + "moment";

  /** The entity that a level is of, while no grain has named it. */
  static final String ENTITY = MARK + "entity";

  /** The columns that are not known by name. */
  static final String OTHERS = "*";

  private ColumnSets() {}

  static String of(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static Set<String> of(Collection<String> names) {
    Set<String> all = new TreeSet<>();
    for (String name : names) {
      all.add(of(name));
    }
    return all;
  }

  static String mark(String name) {
    return MARK + name;
  }

  static boolean isMark(String name) {
    return !name.isEmpty() && name.charAt(0) == '\0';
  }

  /** That a column meets a condition, such as {@code = 'new'}. */
  static String fact(String column, String condition) {
    return column + FACT + condition;
  }

  /** The column that a fact is about; any other name as it is. */
  static String subject(String name) {
    int end = name.indexOf(FACT);
    return end < 0 ? name : name.substring(0, end);
  }

  static boolean isColumn(String name) {
    return !isMark(name) && !name.contains(FACT);
  }

  /** One of several columns of a query that may have the same name. */
  static String numbered(String name, int number) {
    return of(name) + NUMBER + number;
  }

  /** A name or a fact as a user would write it. */
  static String shown(String name) {
    return NUMBERED.matcher(name).replaceAll("").replace(MARK, "").replace(FACT, " ");
  }

  static Set<String> plus(Set<String> some, Collection<String> more) {
    Set<String> all = new TreeSet<>(some);
    all.addAll(more);
    return all;
  }

  static Set<String> minus(Set<String> some, Set<String> others) {
    Set<String> rest = new TreeSet<>(some);
    rest.removeIf(others::contains);
    return rest;
  }

  /** Without any set that holds another. */
  static List<Set<String>> least(List<Set<String>> sets) {
    if (sets.size() <= 1) {
      return sets;
    }
    List<Set<String>> least = new ArrayList<>();
    for (Set<String> set : sets) {
      if (!holdsAny(set, least)) {
        least.removeIf(other -> other.containsAll(set));
        if (least.size() < MOST_WAYS) {
          least.add(set);
        }
      }
    }
    return least;
  }

  static boolean holdsAny(Set<String> columns, List<Set<String>> sets) {
    for (Set<String> set : sets) {
      if (columns.containsAll(set)) {
        return true;
      }
    }
    return false;
  }
}
