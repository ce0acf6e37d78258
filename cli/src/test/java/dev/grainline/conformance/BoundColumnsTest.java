package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.parse.Grammar;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The binder gives a query the columns that the engine does. */
class BoundColumnsTest extends Conformance {
  private static final String INPUTS =
      """
      with recursive e (id, who, kind, ds, amount, rate, nums) as (
        select 1 as id, cast(2 as bigint) as who, cast('a' as varchar) as kind, date '2024-01-01' as ds,
          cast(1 as decimal(9,2)) as amount, cast(1 as double precision) as rate, array[1, 2] as nums),
      u (name, who) as (select cast('n' as varchar) as name, cast(2 as bigint) as who),
      r (n) as (select 1 union all select n + 1 from r where n < 3)
      """;

  private static final List<String> EVERYWHERE =
      List.of(
          "select * from u full join e using (who)",
          "select u.*, e.*, n from e left join u using (who) cross join r",
          "select kind, count(*), sum(amount), sum(id) s, avg(who) a, max(ds) m, grouping(kind) g from e group by rollup (kind)",
          "select id + who as a, id * rate as b, kind || 'x' as c, id in (1, 2) as d, case when id > 1 then ds end as f, coalesce(who, who) as g, rank() over w as h, lag(kind) over w as i from e window w as (order by ds)",
          "select * from (values (1, true), (2, null)) v where exists (select 1 from u)",
          "select extract(year from ds) y, substring(kind from 1 for 2) s, ds + interval '1' day as t from e");

  private static final List<String> NOT_ON_SPARK =
      List.of(
          "select x, l.* from e cross join unnest(nums) as t(x), lateral (select max(name) as m from u where u.who = e.who) l",
          "select id as k, kind from e union all select 2, null order by k offset 1 rows fetch first 2 rows only");

  private static final Map<String, String> SYNONYMS =
      Map.of(
          "int8", "bigint", "float8", "double", "bool", "boolean", "text", "varchar", "string",
          "varchar");

  private static final Map<Grammar, List<String>> PECULIAR =
      Map.of(
          Grammar.DUCKDB,
          List.of(
              "select * exclude (nums) replace (id * 2 as id) rename (ds as day) from e",
              "select max(columns('^(id|rate)$')) as \"m_\\0\", min(columns(['ds', 'id'])) from e",
              "select * like 'k%', columns(lambda c: c ilike '%D') from e",
              "from e select twice: id * 2, twice + 1 as more, kind.upper() as k qualify rank() over () = 1",
              "select * from (select * from e, u) anti join r on id = n",
              "select id from e union all by name from u",
              "select who from e join u using (who) join u v on v.name = kind",
              "select id, who from e group by row(id, who)",
              "from (select kind, ds, id from e) pivot (sum(id) as s for kind in ('a', 'b' as c))",
              "from (select id, who, ds from e) unpivot (v for k in (id, who))",
              "select [x + id for x in nums if x > 0] as a, {'k': kind}.k as b, unnest([id]) as c from e",
              "from e asof join u using (who) positional join range(2) with ordinality"),
          Grammar.SPARK,
          List.of(
              "select x, id from e lateral view outer explode(nums) t as x",
              "select * from e lateral view posexplode(nums) t as p, x",
              "select * except (nums, rate) from e left anti join r on id = n",
              "select l.*, id div 2 as `h f` from e, lateral (select max(name) as m from u where u.who = e.who) l",
              "select transform(nums, x -> x + id) as a, named_struct('f', id).f as f, id * 2 as twice, twice + 1 as more from e",
              "select * from (select kind, ds, id from e) pivot (sum(id) for kind in ('a' as b, 'c' as d))",
              "select * from (select who, who + 1 as next, ds from e) unpivot (v for k in (who, next))",
              "select kind, count(*) as n from e group by all order by all limit 1 offset 1"),
          Grammar.TRINO,
          List.of(
              "select transform(nums, x -> x + id) as a, cast(row(id) as row(f int)).f, try(1 / id) from e",
              "select (s).f, s.f, current_date from (select cast(row(id) as row(f int)) as s from e)",
              "select k, v, o from e cross join unnest(map(nums, nums)) with ordinality as t(k, v, o)",
              "select kind, listagg(kind, ',' on overflow error) within group (order by id) l from e group by auto"));

  @Test
  void namesAndTypesAreTheEngines() throws SQLException {
    Grammar grammar = Grammar.of(TestEngine.current().adapter().dialect().name()).orElseThrow();
    List<String> queries = new ArrayList<>(EVERYWHERE);
    queries.addAll(PECULIAR.getOrDefault(grammar, List.of()));
    String inputs = INPUTS;
    if (grammar.equals(Grammar.SPARK)) {
      inputs =
          INPUTS
              .replace("double precision", "double")
              .replace("varchar", "string")
              .replace("[1, 2]", "(1, 2)");
    } else {
      queries.addAll(NOT_ON_SPARK);
    }
    try (Connection connection = project().connect()) {
      for (String query : queries) {
        Bound bound = Binder.query(inputs + query, grammar, (name, isTag) -> Relation.open(name));
        assertThat(bound.obstacle()).as(query).isEmpty();
        assertThat(bound.problems()).as(query).isEmpty();
        try (PreparedStatement statement = connection.prepareStatement(inputs + query);
            ResultSet rows = statement.executeQuery()) {
          compare(grammar, bound.output(), rows.getMetaData(), query);
        }
      }
    }
  }

  private static void compare(
      Grammar grammar, List<Output> output, ResultSetMetaData engine, String query)
      throws SQLException {
    assertThat(output).as(query).hasSize(engine.getColumnCount());
    for (int i = 0; i < output.size(); i++) {
      String name = engine.getColumnTypeName(i + 1).toLowerCase(Locale.ROOT);
      String type =
          name.matches("numeric|decimal") && engine.getPrecision(i + 1) > 0
              ? "decimal(" + engine.getPrecision(i + 1) + "," + engine.getScale(i + 1) + ")"
              : SYNONYMS.getOrDefault(name, name);
      String label = engine.getColumnLabel(i + 1);
      // Spark names a call by its resolved form, which the binder does not claim to know.
      if (output.get(i).name().isPresent()
          || !grammar.equals(Grammar.SPARK)
          || !label.contains("(")) {
        assertThat(output.get(i).name()).as(query).contains(label);
      }
      output
          .get(i)
          .type()
          .ifPresent(claimed -> assertThat(type).as(query).startsWith(claimed.toString()));
    }
  }
}
