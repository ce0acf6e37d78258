package dev.grainline.sql.internal.bind;

import static dev.grainline.sql.internal.bind.Queries.CATALOG;
import static dev.grainline.sql.internal.bind.Queries.bind;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.internal.parse.Grammar;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BinderTest {
  private static String sorted(Set<InputColumn> columns) {
    return columns.stream().map(InputColumn::toString).sorted().collect(joining(" "));
  }

  private static String lineage(Bound bound) {
    assertThat(bound.obstacle()).isEmpty();
    assertThat(bound.problems()).isEmpty();
    return bound.output().stream()
            .map(column -> column.name().orElse("?") + "(" + sorted(column.origins()) + ") ")
            .collect(joining())
        + (bound.isComplete() ? "" : "... ")
        + ("uses " + sorted(bound.uses())).strip();
  }

  private static void traces(String sql, String expected) {
    assertThat(lineage(bind(sql))).as(sql).isEqualTo(expected);
  }

  private static List<String> problems(String sql, Grammar grammar) {
    return Binder.query(sql, grammar, CATALOG).problems().stream()
        .map(each -> each.range().from() + " " + each.message() + "; " + each.fix())
        .toList();
  }

  @Test
  void valuesAndUsesAreTracedApart() {
    traces(
        "with w as (select * rename (b as p) from t where c > 0) select p * 2 as x from w qualify rank() over (order by a) = 1",
        "x(t.b) uses t.a t.c");
    traces(
        "select a, sum(d) as s from t full join u using (a) group by 1 having max(b) > 0",
        "a(t.a u.a) s(u.d) uses t.a t.b u.a");
    traces("select b + 1 as x, x * c as y from t", "x(t.b) y(t.b t.c) uses");
    traces("select b from t union all select d from u", "b(t.b u.d) uses");
    traces("select b from (select b, c from t except from u)", "b(t.b u.a) uses t.b t.c u.a u.d");
    traces("select (select max(d) from u where u.a = t.b) as m from t", "m(u.d) uses t.b u.a");
    traces("select x from t, unnest(b) as e(x)", "x(t.b) uses t.b");
    traces("select list_transform(b, lambda c: c + a) as l from t", "l(t.a t.b) uses");
    traces("select mine(b) as m, c from t", "m(t.b) c(t.c) uses t.b");
    traces(
        "with recursive r(x, y) as (select a, b from t union all select y, 0 from r) select x from r",
        "x(t.a t.b) uses t.a t.b");
  }

  @Test
  void anyNameOfAnOpenRelationIsTraced() {
    traces("with w as (select * from o where k > 0) select x, * from w", "x(o.x) ... uses o.k");
    traces("select x, b from t join o on o.k = t.a", "x(o.x) b(t.b) uses o.k t.a");
    traces("select lower(x) as y, count(*) as n from o group by y", "y(o.x) n() uses o.x");
    traces("select x from (select distinct * from o)", "x(o.x) uses o.*");
    traces("select x from (from o union all from p)", "x(o.x p.*) uses");
    traces("select x from (from o union all by name from p)", "x(o.x p.x) uses");
  }

  @Test
  void aTagWithNoAliasIsKnownByItsTablesNameToo() {
    Catalog catalog =
        new Catalog() {
          @Override
          public Relation relation(String name, boolean isTag) {
            return Relation.open(name);
          }

          @Override
          public List<String> otherNames(String tag) {
            return List.of("stored");
          }
        };

    assertThat(
            lineage(
                Binder.query(
                    "select far.a, stored.b, raw.stored.c from {{source.far}}",
                    Grammar.TRINO,
                    catalog)))
        .isEqualTo("a(source.far.a) b(source.far.b) c(source.far.c) uses");
    assertThat(bind("select (select max(t.a) from {{ref.t}}) from u t").isUnderstood()).isFalse();
  }

  @Test
  void aCopyIsToldFromAComputedColumn() {
    assertThat(bind("select b as x, b + 0, (a) from (from t) group by all").output())
        .map(column -> column.copyOf().map(InputColumn::toString).orElse(""))
        .containsExactly("t.b", "", "t.a");
  }

  @Test
  void onlyAStarThatMattersDependsOnTheWholeInput() {
    assertThat(
            bind("with w as (select * from t) select b, count(*) from w group by 1").wholeInputs())
        .isEmpty();
    assertThat(bind("select w.* from (select * from t) w, u").wholeInputs()).containsExactly("t");
    for (String sql :
        List.of(
            "select b from (select distinct * from t)",
            "select to_json(t) from t",
            "select max(columns('b')) from t",
            "select 1 from t natural join u",
            "select x from t w(x)")) {
      assertThat(bind(sql).wholeInputs()).as(sql).contains("t");
    }
  }

  @Test
  void aProblemHasItsPlaceAndItsFix() {
    assertThat(problems("select totl from (select sum(a) as total from t)", Grammar.DUCKDB))
        .containsExactly("7 unknown column \"totl\"; did you mean \"total\"?");
    assertThat(problems("select a, u.b from t, u", Grammar.TRINO))
        .containsExactly(
            "7 the column \"a\" is ambiguous; write t.a or u.a",
            "12 unknown column \"b\" in u; use one of: a, d");
    for (Grammar grammar : Grammar.values()) {
      assertThat(problems("select sum(b), b from {{ref.t}} group by t.a", grammar))
          .containsExactly(
              "15 the column \"b\" is neither in GROUP BY nor aggregated; add it to GROUP BY, or aggregate it, as in max(b)");
    }
    assertThat(problems("select a as x, x from t", Grammar.POSTGRES)).hasSize(1);
    assertThat(problems("select a as x, x from t", Grammar.SPARK)).isEmpty();
  }

  @Test
  void whatIsNotUnderstoodIsNoErrorAndUsesEverything() {
    Bound bound =
        bind("select nope, now() from t, {{ref.v}} match_recognize (pattern (a)), {{source.w}}");

    assertThat(bound.isUnderstood()).isFalse();
    assertThat(bound.problems()).isEmpty();
    assertThat(bound.fingerprints()).isEmpty();
    assertThat(sorted(bound.uses())).isEqualTo("ref.v.* source.w.* t.*");
    assertThat(bound.effects()).map(Effect::kind).containsExactly(Effect.Kind.CLOCK);
  }

  @Test
  void readsAndEffectsAreListed() {
    Bound bound =
        bind(
            "with w as (from {{ref.t}}) select current_date, random(), mine(), {{ds}} from w, raw.x y, 'f.csv', range(3) r");

    assertThat(bound.reads())
        .map(read -> read.kind() + " " + read.name() + " " + read.hasAlias())
        .containsExactly(
            "TAG ref.t false",
            "TABLE raw.x true",
            "FUNCTION read_file false",
            "GENERATOR range true");
    assertThat(bound.effects())
        .map(Effect::kind)
        .containsExactly(Effect.Kind.CLOCK, Effect.Kind.VOLATILE, Effect.Kind.UNKNOWN_FUNCTION);
  }

  @Test
  void aLoneExpressionNamesItsInputsColumns() {
    List<Binder.Input> inputs =
        List.of(
            new Binder.Input("x", CATALOG.relation("t", false)),
            new Binder.Input("y", CATALOG.relation("u", false)));

    assertThat(lineage(Binder.expression("y.a + b", Grammar.DUCKDB, CATALOG, inputs)))
        .isEqualTo("?(t.b u.a) uses");
    assertThat(Binder.expression("a + e", Grammar.DUCKDB, CATALOG, inputs).problems())
        .map(Problem::kind)
        .containsExactly(Problem.Kind.AMBIGUOUS_COLUMN, Problem.Kind.UNKNOWN_COLUMN);
    assertThat(sorted(Binder.expression("b +", Grammar.DUCKDB, CATALOG, inputs).uses()))
        .isEqualTo("t.* u.*");
  }

  @Test
  void anEditorIsServedFromHalfWrittenText() {
    String sql = "with w as (select *, b as e from t) select c, e, (select x. from u x) from w";
    Bound bound = bind(sql);

    assertThat(bound.visibleAt(sql.indexOf("x.") + 2))
        .map(column -> column.relation() + "." + column.name())
        .containsExactly("x.a", "x.d", "w.a", "w.b", "w.c", "w.e");
    assertThat(bound.references())
        .map(Reference::input)
        .containsExactly(
            Optional.of(new InputColumn("t", "b")),
            Optional.of(new InputColumn("t", "c")),
            Optional.empty());
  }

  @Test
  void clausesAreStackedInTheOrderThatTheyApply() {
    Bound bound =
        bind(
            "select distinct b, rank() over (order by sum(c)) from t join u using (a) where d > 0 group by b having count(*) > 1 order by 1 limit 3");

    assertThat(bound.nodes())
        .map(node -> node.op().getClass().getSimpleName())
        .containsExactly(
            "Scan",
            "Scan",
            "Join",
            "Filter",
            "Aggregate",
            "Filter",
            "Window",
            "Sort",
            "Project",
            "Distinct",
            "Limit");
  }

  @Test
  void theFormsOfPostgresAndSparkHaveTheirColumns() {
    assertThat(
            lineage(
                Binder.query(
                    "select *, Max(B) over (), c::text, 1 from u join t using (a), lateral generate_series(1, d) g",
                    Grammar.POSTGRES,
                    CATALOG)))
        .isEqualTo(
            "a(u.a) d(u.d) b(t.b) c(t.c) g(u.d) max(t.b) c(t.c) ?column?() uses t.a u.a u.d");
    assertThat(
            lineage(
                Binder.query(
                    "select * except (c), explode(c) as (k, v) from t lateral view posexplode(b) e as p, `x`",
                    Grammar.SPARK,
                    CATALOG)))
        .isEqualTo("a(t.a) b(t.b) p(t.b) x(t.b) k(t.c) v(t.c) uses t.b t.c");
  }
}
