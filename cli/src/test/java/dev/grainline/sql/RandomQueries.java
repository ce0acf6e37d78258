package dev.grainline.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Makes queries over the integers of {@code t(a, b, c)} and {@code u(a, d, e)}, with a space
 * between tokens. Names are few, so that aliases hide columns; most queries are valid, and none
 * leaves its result to chance.
 */
final class RandomQueries {
  static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "x", "y");

  private record Made(String sql, List<String> columns) {}

  private final Random random;
  private int aliases;

  RandomQueries(Random random) {
    this.random = random;
  }

  String next() {
    return query(2).sql();
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private Made query(int depth) {
    if (depth > 0 && oneIn(6)) {
      Made left = query(depth - 1);
      Made right = query(depth - 1);
      String operator = any(List.of("union", "union all", "except", "intersect all"));
      if (oneIn(3)) {
        return new Made(
            "( " + left.sql() + " ) union all by name ( " + right.sql() + " )", left.columns());
      }
      String items =
          left.columns().stream().map(unused -> any(right.columns())).collect(joining(" , "));
      return new Made(
          "( "
              + left.sql()
              + " ) "
              + operator
              + " select "
              + items
              + " from ( "
              + right.sql()
              + " )",
          left.columns());
    }
    if (depth > 0 && oneIn(4)) {
      Made cte = query(depth - 1);
      String name = "w" + aliases++;
      Made body = select(() -> oneIn(3) ? relation(0) : new Made(name, cte.columns()));
      return new Made("with " + name + " as ( " + cte.sql() + " ) " + body.sql(), body.columns());
    }
    return select(() -> relation(depth));
  }

  private Made relation(int depth) {
    if (depth > 0 && oneIn(2)) {
      Made inner = query(depth - 1);
      return new Made("( " + inner.sql() + " )", inner.columns());
    }
    return oneIn(2) ? new Made("t", List.of("a", "b", "c")) : new Made("u", List.of("a", "d", "e"));
  }

  private Made select(Supplier<Made> relations) {
    Made left = relations.get();
    String alias = "r" + aliases++;
    List<String> columns = new ArrayList<>();
    left.columns().forEach(name -> columns.add(oneIn(3) ? alias + " . " + name : name));
    String from = " from " + left.sql() + " " + alias;
    if (oneIn(3)) {
      from += join(alias, left, relations.get(), columns);
    }
    from += oneIn(3) ? " where " + condition(columns) : "";
    if (oneIn(5)) {
      String star =
          any(
              List.of(
                  "*",
                  alias + " . *",
                  "* replace ( " + value(columns) + " as " + left.columns().get(0) + " )"));
      return new Made("select " + (oneIn(5) ? "distinct " : "") + star + from, left.columns());
    }
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    names = names.subList(0, 2 + random.nextInt(2));
    boolean isGrouped = oneIn(3);
    String key = value(columns);
    List<String> items = new ArrayList<>(List.of(key + " as " + names.get(0)));
    for (String name : names.subList(1, names.size())) {
      String aggregate = any(List.of("sum", "max", "count")) + " ( " + value(columns) + " )";
      String window =
          aggregate
              + " over ( "
              + any(List.of("partition", "order"))
              + " by "
              + any(columns)
              + " )";
      items.add(
          (isGrouped
                  ? aggregate
                  : oneIn(4) ? window : oneIn(6) ? names.get(0) + " + 1" : value(columns))
              + " as "
              + name);
    }
    if (isGrouped) {
      from +=
          " group by "
              + any(
                  List.of(
                      "1",
                      "all",
                      key,
                      names.get(0),
                      "rollup ( " + key + " )",
                      "1 , " + any(columns)));
      from +=
          oneIn(3)
              ? " having " + any(List.of(names.get(1), "min ( " + any(columns) + " )")) + " > 1"
              : "";
    } else if (oneIn(6)) {
      from += " qualify rank ( ) over ( order by " + any(columns) + " ) < 4";
    }
    from += oneIn(6) ? " order by all limit 4" : "";
    return new Made(
        "select " + (oneIn(8) ? "distinct " : "") + String.join(" , ", items) + from, names);
  }

  private String join(String leftAlias, Made left, Made right, List<String> columns) {
    String alias = "r" + aliases++;
    String kind = any(List.of("inner", "left", "right", "full", "semi", "anti"));
    List<String> shared = left.columns().stream().filter(right.columns()::contains).toList();
    String using = shared.isEmpty() || oneIn(2) ? "" : any(shared);
    if (!kind.equals("semi") && !kind.equals("anti")) {
      columns.replaceAll(
          name -> shared.contains(name) && !name.equals(using) ? leftAlias + " . " + name : name);
      right
          .columns()
          .forEach(name -> columns.add(shared.contains(name) ? alias + " . " + name : name));
    }
    String on =
        " on "
            + leftAlias
            + " . "
            + any(left.columns())
            + " = "
            + alias
            + " . "
            + any(right.columns());
    return " "
        + kind
        + " join "
        + right.sql()
        + " "
        + alias
        + (using.isEmpty() ? on : " using ( " + using + " )");
  }

  private String value(List<String> columns) {
    return switch (random.nextInt(10)) {
      case 0 -> any(columns) + " + " + any(columns) + " * 2";
      case 1 -> "coalesce ( " + any(columns) + " , 1 )";
      case 2 -> "case when " + any(columns) + " > 1 then " + any(columns) + " end";
      case 3 -> "( select max ( s . d ) from u s where s . e < " + any(columns) + " )";
      case 4 -> any(columns) + " :: bigint";
      default -> any(columns);
    };
  }

  private String condition(List<String> columns) {
    return switch (random.nextInt(4)) {
      case 0 -> any(columns) + " in ( select b from t )";
      case 1 -> "exists ( from u s where s . d = " + any(columns) + " )";
      default -> value(columns) + " > 1";
    };
  }

  /** The query with one name, number or keyword changed. */
  String mutate(String sql) {
    List<List<String>> kinds =
        List.of(
            NAMES,
            List.of("1", "2", "4"),
            List.of("inner", "left", "right", "full"),
            List.of("sum", "max", "min", "count"),
            List.of(">", "<", "="));
    String[] tokens = sql.split(" ", -1);
    for (int tries = 0; tries < 100; tries++) {
      int at = random.nextInt(tokens.length);
      for (List<String> kind : kinds) {
        String other = any(kind);
        if (kind.contains(tokens[at]) && !other.equals(tokens[at])) {
          tokens[at] = other;
          return String.join(" ", tokens);
        }
      }
    }
    return sql;
  }
}
