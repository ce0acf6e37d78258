package dev.grainline.project.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Query;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutsideReadFinderTest {
  private static final List<List<String>> CASES =
      List.of(
          List.of(
              "select now(), CURRENT_DATE, random() from {{ref.a}}", "now() current_date random()"),
          List.of("select 'now()', \"current_date\", now, today from {{ref.a}} -- uuid()", ""),
          List.of("select * from read_csv('a.csv'), 'b.parquet'", "read_csv() 'b.parquet'"),
          List.of("select * from {{ref.a}} a, rates r join fees f on a.x = f.x", "rates fees"),
          List.of(
              "select (select max(x) from rates) from {{ref.a}} where y in (from fees)",
              "rates fees"),
          List.of("with a as (select 1), b as (from a) select * from a, b", ""),
          List.of("with recursive r as (select 1 union all select 1 from r) from r", ""),
          List.of(
              "select extract(year from at), a is distinct from b from {{ref.a}} order by a, b",
              ""),
          List.of("select * from range(3), unnest([1, x]) t(a, b), (values (1), (2)) v(c)", ""),
          List.of("select * from ({{ref.a}} a join rates r using (x, y))", "rates"));

  private static String found(Parsed<Query> parsed) {
    return new OutsideReadFinder(Grammar.DUCKDB)
        .in(parsed).stream().map(OutsideRead::name).collect(joining(" "));
  }

  @Test
  void findsTheSameWhetherOrNotTheSqlIsUnderstood() {
    for (List<String> each : CASES) {
      Parsed<Query> whole = Parser.query(each.get(0), Grammar.DUCKDB);
      Parsed<Query> broken = Parser.query(each.get(0) + "\n) )", Grammar.DUCKDB);
      assertThat(whole.obstacle()).as(each.get(0)).isEmpty();
      assertThat(broken.obstacle()).isPresent();
      assertThat(found(whole)).as(each.get(0)).isEqualTo(each.get(1));
      assertThat(found(broken)).as("tokens of " + each.get(0)).isEqualTo(each.get(1));
    }
  }

  @Test
  void aCteHidesARelationOnlyWhereItIsInScope() {
    assertThat(found(Parser.query("with rates as (from rates) from rates", Grammar.DUCKDB)))
        .isEqualTo("rates");
    assertThat(found(Parser.query("from (with a as (select 1) from a) x, a", Grammar.DUCKDB)))
        .isEqualTo("a");
  }
}
