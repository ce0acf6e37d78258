package dev.grainline.sql.internal.bind;

import static dev.grainline.sql.internal.bind.Queries.CATALOG;
import static dev.grainline.sql.internal.bind.Queries.bind;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BinderFuzzTest {
  private static final List<String> SEEDS =
      List.of(
          "with recursive r ( n ) as ( select 1 union all select n + 1 from r where n < 5 ) select * from r , t order by 1 limit 2",
          "select distinct on ( a ) t . * exclude ( b ) replace ( 1 as c ) , sum ( d ) over w as s from t full join u using ( a ) window w as ( order by b rows 1 preceding ) qualify s > 0",
          "select a , max ( columns ( 'b|c' ) ) , count ( * ) filter ( where b in ( select d from u ) ) from t group by rollup ( 1 , b ) having a > 0",
          "select [ x for x in b if x > 0 ] , { 'k' : c } . k , b [ 1 : 2 ] :: int [ ] , case when a then interval 1 day end from o , unnest ( b ) with ordinality e ( x , y )",
          "from t pivot ( sum ( a ) for b in ( 1 , 2 as x ) ) p union all by name from u unpivot ( v for k in ( a , d ) )",
          "select transform ( b , x -> x + {{ds}} ) , explode ( c ) as ( k , v ) , trim ( both 'x' from a ) from {{ref.t}} lateral view explode ( b ) e as y group by all",
          "select * from ( values ( 1 , 2 ) ) v ( a , z ) natural join u left join lateral ( select * from o where k = z ) l on exists ( table t )");

  /** Asks for everything that is worked out on demand. */
  private static Bound exercise(String sql, Grammar grammar) {
    Bound bound = Binder.query(sql, grammar, CATALOG);
    bound.fingerprints().ifPresent(fingerprints -> bound.output().forEach(fingerprints::column));
    assertThat(
            List.of(
                bound.uses(), bound.reads(), bound.effects(), bound.visibleAt(sql.length() / 2)))
        .doesNotContainNull();
    for (Syntax node : Trees.all(bound.parsed().tree())) {
      if (node.range().from() > node.range().to() || node.range().to() > sql.length()) {
        throw new AssertionError(node.range());
      }
    }
    return bound;
  }

  @Test
  void mangledQueriesNeverThrow() {
    Random random = new Random(Long.getLong("grainline.seed", 1));
    List<String> words = new ArrayList<>(List.of(String.join(" ", SEEDS).split(" ")));
    words.addAll(List.of("'", "\"", "/*", "$$", "`", "--", ";", "\\", "{{", "1e", "#", "()", "~"));
    for (int i = 0; i < Integer.getInteger("grainline.queries", 5_000); i++) {
      List<String> tokens = new ArrayList<>(List.of(SEEDS.get(i % SEEDS.size()).split(" ")));
      for (int edits = random.nextInt(4); edits >= 0; edits--) {
        int at = random.nextInt(tokens.size());
        String word = words.get(random.nextInt(words.size()));
        tokens.set(at, List.of("", word, word + " " + tokens.get(at)).get(random.nextInt(3)));
      }
      String whole = String.join(" ", tokens);
      String sql =
          random.nextInt(5) == 0 ? whole.substring(0, random.nextInt(whole.length())) : whole;
      Grammar grammar = List.of(Grammar.values()).get(random.nextInt(Grammar.values().length));

      assertThatCode(() -> exercise(sql, grammar))
          .as("%s: %s", grammar, sql)
          .doesNotThrowAnyException();
    }
  }

  private static String each(int count, IntFunction<String> part, String separator) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  @Test
  void longQueriesAreUnderstoodInLinearWork() {
    List<IntFunction<String>> shapes =
        List.of(
            n ->
                "with c0 as (from t), "
                    + each(
                        n / 10,
                        i -> "c" + (i + 1) + " as (select a + 1 as a, b from c" + i + ")",
                        ", ")
                    + " from c"
                    + n / 10,
            n -> "select " + each(n, i -> "a", " + ") + " from t",
            n -> "from t where " + each(n, i -> "a = " + i, " or "),
            n -> each(n, i -> "select a from t", " union all "),
            n -> "select " + each(n, i -> "sum(a + " + i + ") as s" + i, ", ") + " from t",
            n -> "select case " + each(n, i -> "when a = " + i + " then b", " ") + " end from t");
    for (IntFunction<String> shape : shapes) {
      Bound large = exercise(shape.apply(10_000), Grammar.DUCKDB);

      assertThat(large.obstacle()).isEmpty();
      assertThat(large.steps()).isLessThan(11 * bind(shape.apply(1_000)).steps());
    }
  }

  @Test
  void deepOrExplosiveQueriesAreNotUnderstood() {
    List<String> queries = new ArrayList<>();
    for (String opener :
        List.of(
            "(",
            "f(",
            "[",
            "-(",
            "not ",
            "case when ",
            "(select ",
            "{a: ",
            "a[",
            "sum(a) over (order by ")) {
      queries.add("select " + opener.repeat(5_000) + "a" + ")".repeat(5_000));
    }
    for (String suffix :
        List.of(
            " - a", "::int", "[1]", ".a", ".f()", " is null", " union select 1 except select 1")) {
      queries.add("select a" + suffix.repeat(5_000));
    }
    for (String repeated :
        List.of("(", "(from ", "t, ", "t join ", "(with w as ", "(pivot ", "t group by rollup(")) {
      queries.add("from " + repeated.repeat(5_000) + "t");
    }
    queries.add(
        "select a as x0, "
            + each(100, i -> "x" + i + " * x" + i + " + 1 as x" + (i + 1), ", ")
            + " from t");
    queries.add(
        "select a as x0, " + each(5_000, i -> "f(x" + i + ") as x" + (i + 1), ", ") + " from t");
    queries.add(
        "with c0 as (from t), "
            + each(50, i -> "c" + (i + 1) + " as (from c" + i + " x, c" + i + " y)", ", ")
            + " from c50");
    queries.add("select sum(a) over w from t window w as (order by sum(a) over w)");
    for (String sql : queries) {
      Bound bound = exercise(sql, Grammar.DUCKDB);

      assertThat(bound.isUnderstood()).as(sql.substring(0, 40)).isFalse();
      assertThat(bound.steps())
          .as(sql.substring(0, 40))
          .isLessThan(1_000_000 + 100L * sql.length());
    }
  }
}
