package dev.grainline.sql.internal.bind;

import static dev.grainline.sql.internal.bind.Queries.bind;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
  private static String first(String sql) {
    Bound bound = bind(sql);
    return bound.fingerprints().orElseThrow().column(bound.output().get(0));
  }

  @Test
  void layoutNamesAndOtherColumnsChangeNothing() {
    assertThat(
            Stream.of(
                    "with w as (select a, b from t) select sum(b) from w group by a",
                    "WITH v AS (SELECT a, /* c */ b, c FROM t x)\nSELECT SUM((v.B)) AS s FROM v GROUP BY A;",
                    "with w as (from t) select sum(b), a, max(c), rank() over (order by a), (select 1 from u) from w group by 2")
                .map(FingerprintsTest::first)
                .distinct())
        .hasSize(1);
  }

  @Test
  void whateverCanChangeAValueChangesIt() {
    List<String> queries =
        List.of(
            "select a from t",
            "select b as a from t",
            "select a, unnest([b]) from t",
            "select a, mine(b) from t",
            "select a, mine(c) from t",
            "select distinct a from t",
            "select distinct a, b from t",
            "select a, count(*) from t group by all",
            "select a, b, count(*) from t group by all",
            "select a from t group by rollup (a)",
            "select a, b from t order by 2 limit 1",
            "select a, c from t order by 2 limit 1",
            "select a, c from t order by 2 desc limit 1",
            "select a, b as x from t where x > 0",
            "select a, c as x from t where x > 0",
            "select x.a from t x left join t y on x.b = y.c",
            "select y.a from t x left join t y on x.b = y.c",
            "select x.a from t x left join t y on y.b = x.c",
            "select a, b from t union from u",
            "select a, c from t union from u",
            "select a.userId from t",
            "select a.userid from t",
            "select struct_pack(x) from (select a as x from t)",
            "select struct_pack(y) from (select a as y from t)",
            "select (select max(d) from u where u.a = t.a) from t",
            "select (select max(d) from u where u.a = u.a) from t",
            "select sum(a) over (partition by b) from t",
            "select sum(a) over (order by b) from t");

    assertThat(queries.stream().map(FingerprintsTest::first)).doesNotHaveDuplicates();
  }
}
