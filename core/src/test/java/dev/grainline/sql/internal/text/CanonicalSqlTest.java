package dev.grainline.sql.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.SqlText;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class CanonicalSqlTest {
  private static String of(String sql) {
    return CanonicalSql.of(sql, Grammar.DUCKDB);
  }

  @Test
  void theCaseOfKeywordsFunctionsAndTypesIsNoEdit() {
    for (String sql :
        List.of(
            "WITH RECURSIVE a AS NOT MATERIALIZED (SELECT DISTINCT x, NULL, TRUE FROM t) TABLE a",
            "SELECT SUM(x) FILTER (WHERE y IS NOT NULL) AS s FROM t GROUP BY ALL ORDER BY s DESC NULLS LAST",
            "MAX(x) OVER (PARTITION BY y ORDER BY z ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)",
            "CAST(x AS DOUBLE PRECISION) + y::BIGINT + TRY_CAST(z AS DECIMAL(9, 2)) + 1E3",
            "CAST(x AS MAP(VARCHAR, ARRAY(INT))), y::STRUCT(a INT, b STRUCT(c DATE)[])",
            "EXTRACT(YEAR FROM DATE '2024-01-01' + INTERVAL 1 DAY), x AT TIME ZONE 'utc'",
            "SELECT * EXCLUDE (a) FROM t ASOF LEFT JOIN u USING (k) UNION ALL BY NAME VALUES (1)",
            "SELECT INTERVAL 1 DAY, INTERVAL '2' HOURS, d + INTERVAL (n + f(1)) MONTH, INTERVAL -1 YEAR FROM t",
            "(SELECT x::DOUBLE PRECISION, f(y IGNORE NULLS) FROM t USING SAMPLE 5 ROWS)",
            "MAX(x) OVER (ORDER BY z NULLS FIRST, y ROWS 3 PRECEDING)",
            "CASE WHEN a LIKE 'x' ESCAPE '!' THEN CURRENT_DATE ELSE b END")) {
      assertThat(of(sql)).isEqualTo(of(sql.toLowerCase(Locale.ROOT)));
    }
  }

  @Test
  void layoutAndCommentsAreNoEdit() {
    assertThat(of("select/* a /* b */ it's */a+-1,-- c\r  b\tfrom t"))
        .isEqualTo("select a + - 1 , b from t");
  }

  @Test
  void theCaseOfAnythingThatNamesAKeyAFieldOrAColumnIsAnEdit() {
    for (String sql :
        List.of(
            "payload.userId",
            "payload.Order",
            "{Value: 1}",
            "struct_pack(End := 1)",
            "select 1 as Year",
            "select 1 as Order",
            "select d Date from t",
            "select count(*) Days, b from t",
            "select t.a Value from t",
            "select null Value from t",
            "select current_date Day, b from t",
            "select year Name from t",
            "select interval 1 day Value from t",
            "(select case when a then 1 end First)",
            "select Total: 1",
            "from t as u(Year, b)",
            "cast(x as struct(Date date))",
            "x::row(a int, Name varchar)",
            "pivot t on k in (First, b)",
            "\"Quoted\"",
            "$a$ -- Dollar $a$",
            "e'\\' -- Escape'",
            "/* a /* b */ don't */ 'Active'")) {
      assertThat(of(sql)).as(sql).isNotEqualTo(of(sql.toLowerCase(Locale.ROOT)));
    }
  }

  @Test
  void spaceThatMeansSomethingIsAnEdit() {
    List<List<String>> pairs =
        List.of(
            List.of("'a' 'b'", "'a'\n'b'"),
            List.of("x'ab'", "x 'ab'"),
            List.of("a <-> b", "a < -> b"),
            List.of("a @> b", "a @ > b"),
            List.of("a ^@ b", "a ^ @ b"),
            List.of("1.e1", "1. e1"),
            List.of("a$b$ 'x  y' $b$", "a$b$ 'x y' $b$"),
            List.of("1 -- c\r + 1", "1 -- c\r + 2"));
    pairs.forEach(pair -> assertThat(of(pair.get(0))).isNotEqualTo(of(pair.get(1))));
  }

  @Test
  void trinosCommentsDoNotNest() {
    assertThat(CanonicalSql.of("/* logs/* */ select '*/'", Grammar.TRINO)).isEqualTo("select '*/'");
  }

  @Test
  void aLiteralAfterANestedCommentIsNeitherIndentedNorCut() {
    assertThat(SqlText.indent("/* /* */ ' */ 'a\nb'\n, c"))
        .isEqualTo("  /* /* */ ' */ 'a\nb'\n  , c");
    assertThat(SqlText.indent("\"a'b\" || 'x\ny'")).isEqualTo("  \"a'b\" || 'x\ny'");
    assertThat(SqlText.withoutTerminator("select /* /* */ ' */ ';' ; /* /* */ x */"))
        .isEqualTo("select /* /* */ ' */ ';' ");
  }
}
