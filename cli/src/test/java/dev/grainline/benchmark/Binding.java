package dev.grainline.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Compiles models of about 40 lines, all of whose columns are known, and so checked and traced.
 *
 * @param baseline another install, to be timed on the same files
 */
record Binding(Lab lab, Optional<Path> baseline) {
  private static final String MODEL =
      """
      with recent as (
        select
          user_id,
          country,
          device,
          amount,
          visits,
          case
            when amount > 100 then 'high'
            when amount > 10 then 'middle'
            else 'low'
          end as band
        from {{%s}}
        where device <> 'bot'
          and amount is not null
      ),
      totals as (
        select
          user_id,
          max(amount) as amount,
          count(*) as visits,
          count(distinct device) as devices
        from {{%s}}
        group by user_id
      ),
      ranked as (
        select
          r.*,
          t.devices,
          coalesce(t.amount, 0) as best,
          row_number() over (partition by r.user_id order by r.amount desc) as place
        from recent r
        left join totals t on t.user_id = r.user_id
      )
      select
        user_id,
        upper(country) as country,
        device,
        greatest(amount, best) + %d as amount,
        visits + devices as visits
      from ranked
      where place = 1 and band <> 'low'
      """;

  void compile() throws Exception {
    Site many = graph(2_000);
    List<Lab.Side> sides = new ArrayList<>();
    sides.add(new Lab.Side("200 models", graph(200)::compileAfresh));
    sides.add(new Lab.Side("2,000 models", many::compileAfresh));
    if (baseline.isPresent()) {
      Site other = many.runBy(baseline.get());
      sides.add(new Lab.Side("2,000 models, baseline", other::compileAfresh));
    }
    List<Cost> costs = lab.compare(lab.repeats(), sides.toArray(Lab.Side[]::new));
    Lab.growth(costs.get(0), costs.get(1), 11);
    Lab.againstBaseline(costs, 3);
  }

  /** Views and tables, and as many incremental models; each reads two earlier ones. */
  Site graph(int models) throws IOException {
    Site site =
        lab.site()
            .write("data/visits.csv", "user_id,seen_at,country,device,amount,visits\n")
            .write(
                "sources/visits.yml",
                "path: data/visits.csv\ncolumns: {user_id: int, amount: int, visits: bigint}\n");
    for (int i = 0; i < models; i++) {
      String kind = i < models / 2 ? List.of("view", "table").get(i % 2) : "incremental";
      site.write("models/m" + i + ".yml", "materialization: " + kind + "\ngrain: [user_id]\n");
      site.write(
          "models/m" + i + ".sql",
          i < 2
              ? MODEL.formatted("source.visits", "source.visits", i)
              : MODEL.formatted("ref.m" + (i / 2 - 1), "ref.m" + i / 2, i));
    }
    return site;
  }
}
