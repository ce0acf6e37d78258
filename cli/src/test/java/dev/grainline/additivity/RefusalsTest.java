package dev.grainline.additivity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.CommandResult;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import dev.grainline.model.Ref;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What compiles and what does not. No engine is asked. */
class RefusalsTest extends Conformance {
  private TestProject p;

  @BeforeEach
  void declareModels() {
    p = project().events("1,2024-01-01 10:00:00,4,ios");
    p.source("people", "path: data/people.csv\ncolumns: {id: int, age: int, land: varchar}");
    p.model(
        "person",
        "materialization: table\nfrom: source.people\ngrain: [id]\nadditivity: {entity: id, dimensions: {land: always}}");
    p.model(
        "visits",
        """
        materialization: incremental
        from: source.events
        join: {ref.person: {using: {user_id: id}, columns: {age: age, country: land}}}
        select: {who: user_id, device: device, country: country, zone: lower(country), age: age, amount: amount}
        additivity: {entity: who, dimensions: {device: week}}
        """);
    p.model(
        "daily",
        """
        materialization: rollup
        from: ref.visits
        grain: [device, country, zone, amount]
        columns:
          users: {agg: count_distinct, of: who}
          ages: {agg: count_distinct, of: age}
          kept: {agg: count_distinct, of: who, store: set}
          n: {agg: count}
          spend: {agg: sum, of: amount}
          mean: {agg: avg, of: amount}
          ratio: {expr: spend / n}
          is_big: {expr: spend > 100}
        """);
  }

  /** Compiles a rollup with one column. */
  private CommandResult rollup(int status, String from, String keys, String column) {
    String yaml = "materialization: rollup\nfrom: ref.%s\n%s\ncolumns: {total: {%s}}";
    return p.model("top", yaml.formatted(from, keys.replace("; ", "\n"), column))
        .fails(status, "compile");
  }

  @Test
  void distinctCountsAddAcrossWhatIsClaimedOrPinned() {
    rollup(0, "daily", "grain: [amount]", "agg: sum, of: users");
    rollup(0, "daily", "grain: []; where: amount = 4 and n > 0", "agg: combine, of: users");
    rollup(0, "daily", "grain: []", "agg: sum, of: users, where: amount is null");
    rollup(2, "daily", "grain: []; where: amount = 4 or n > 0", "agg: sum, of: users");
    rollup(2, "daily", "grain: []; where: n between 1 and amount", "agg: sum, of: users");
    rollup(2, "daily", "grain: []; where: amount in (1, 2)", "agg: sum, of: users");
    rollup(2, "daily", "grain: []", "agg: sum, of: 'coalesce(users, 0) * 2'")
        .says("top.yml:4", "users", "across amount", "store: set", "dimensions: {amount: day}");
    rollup(2, "daily", "grain: [amount]", "agg: sum, of: ages").says("ages", "device");
    rollup(2, "daily", "grain: [amount]; partition: week", "agg: combine, of: users")
        .says("into weeks");
    rollup(2, "daily", "grain: []", "agg: sum, of: kept").says("{agg: combine, of: kept}");
    rollup(0, "daily", "grain: [amount]; partition: week; at: last", "agg: sum, of: users");
    rollup(0, "daily", "grain: [amount, ds]; partition: none", "agg: sum, of: users");
    rollup(0, "daily", "grain: []; partition: month", "agg: avg, of: users");
  }

  @Test
  void aClaimCoversTheWindowsThatItContains() {
    for (String size : List.of("week", "month")) {
      p.model(
          "by_device",
          "materialization: rollup\nfrom: ref.daily\npartition: "
              + size
              + "\ngrain: [device]\ncolumns: {kept: {agg: combine, of: kept}}");
      rollup(size.equals("week") ? 0 : 2, "by_device", "grain: []", "agg: sum, of: kept");
    }
  }

  @Test
  void aGrainOfOneColumnIsAClaimForOnePartition() {
    p.model(
        "each_day",
        "materialization: incremental\nfrom: ref.person\nselect: {id: id, band: 'age + day({{ds}})'}");
    for (String size : List.of("day", "month")) {
      p.model(
          "by_band",
          "materialization: rollup\nfrom: ref.each_day\npartition: "
              + size
              + "\ngrain: [band]\ncolumns: {people: {agg: count_distinct, of: id}}");
      rollup(size.equals("day") ? 0 : 2, "by_band", "grain: []", "agg: sum, of: people");
    }
  }

  @Test
  void measuresKeepTheirRulesThroughOtherModels() {
    p.model(
        "renamed",
        "from: ref.daily\nselect: {d: amount, u: users, k: kept, m: mean, m__state: mean__state, net: spend - n, r: spend / n, w: mean * n}");
    rollup(0, "renamed", "grain: [d]", "agg: sum, of: u");
    rollup(2, "renamed", "grain: []", "agg: sum, of: u").says("amount");
    rollup(2, "renamed", "grain: []", "agg: combine, of: k").says("__state");
    rollup(0, "renamed", "grain: []", "agg: combine, of: m");
    rollup(0, "renamed", "grain: []", "agg: combine, of: net");
    rollup(0, "renamed", "grain: []", "agg: sum, of: w");
    rollup(2, "renamed", "grain: []", "agg: sum, of: r").says("ratio");
    p.model("monthly", "materialization: incremental\nfrom: ref.daily\npartition: month");
    rollup(2, "monthly", "grain: [amount]", "agg: sum, of: users").says("time");
    p.model(
        "both",
        "materialization: union\ngrain: [amount, branch]\nbranches: {a: {from: ref.daily}, b: {from: ref.daily}}");
    rollup(0, "both", "grain: [amount, branch]", "agg: sum, of: users");
    rollup(2, "both", "grain: [amount]", "agg: sum, of: users").says("branch");
    for (String kind : List.of("cumulative", "reduced", "deduped")) {
      p.model(
          "top",
          "materialization: "
              + kind
              + "\nfrom: ref.daily\ngrain: [device]\ncolumns: {total: {agg: sum, of: mean}}");
      p.fails(2, "compile").says("mean", "average");
    }
  }

  @Test
  void averagesAndExpressionsAreCombinedNotSummed() {
    rollup(2, "daily", "grain: []", "agg: sum, of: mean").says("mean", "{agg: combine, of: mean}");
    rollup(2, "daily", "grain: []", "agg: sum, of: ratio").says("ratio", "recomputes");
    rollup(0, "daily", "grain: []", "agg: sum, of: 'cast(is_big as int)'");
    rollup(0, "daily", "grain: []", "agg: avg, of: mean").says("warning", "combine");
    rollup(2, "daily", "grain: []", "agg: combine, of: spent").says("spend");
    rollup(2, "visits", "grain: []", "agg: combine, of: amount").says("{agg: sum, of: amount}");
  }

  @Test
  void levelsDoNotAddAcrossTime() {
    p.model(
        "so_far",
        """
        materialization: cumulative
        from: source.events
        grain: [user_id]
        columns: {spend: {agg: sum, of: amount}, today: {agg: sum, of: amount, window: 1 day}}
        """);
    String monthly = "grain: []; partition: month";
    rollup(0, "so_far", "grain: []", "agg: sum, of: spend");
    rollup(2, "so_far", monthly, "agg: sum, of: spend").says("spend", "month", "at: last");
    rollup(2, "so_far", "grain: []; partition: none", "agg: count").says("at: last");
    rollup(0, "so_far", monthly, "agg: sum, of: today");
    rollup(0, "so_far", monthly, "agg: count_distinct, of: user_id");
    rollup(0, "so_far", monthly + "; at: last", "agg: count");
    p.model(
        "above",
        "materialization: rollup\nfrom: ref.top\npartition: year\ngrain: []\ncolumns: {n: {agg: sum, of: total}}");
    p.fails(2, "compile").says("above", "year");
    p.delete("models/above.yml");

    String declared =
        "sql: select 1\nadditivity: {measures: {balance: {over_time: avg}, margin: never}}\n";
    p.model("ledger", declared).fails(2, "compile").says("balance", "time: COLUMN");
    p.model("ledger", declared + "materialization: incremental");
    rollup(0, "ledger", "grain: []", "agg: sum, of: balance");
    rollup(2, "ledger", monthly, "agg: sum, of: balance").says("balance", "combine");
    rollup(2, "ledger", "grain: []", "agg: combine, of: margin").says("margin", "never");
  }

  @Test
  void aParentsColumnIsNotAddedAcrossItsCopies() {
    rollup(2, "visits", "grain: []", "agg: sum, of: age").says("age", "join of person");
    rollup(0, "visits", "grain: []", "agg: sum, of: age * amount");
    rollup(0, "visits", "grain: []", "agg: avg, of: age");
    p.source(
        "signups",
        "path: data/signups.csv\ntime: day\ncolumns: {day: date}\ntests: [{unique: [id]}]");
    p.model("joined", "from: source.signups\njoin: {ref.person: {using: [id]}}");
    rollup(0, "joined", "grain: []; partition: month", "agg: sum, of: age");
    p.model("once", "materialization: deduped\nfrom: ref.visits\ngrain: [who]");
    rollup(0, "once", "grain: []", "agg: sum, of: age");
    rollup(2, "once", "grain: []; partition: month", "agg: sum, of: age");

    p.source(
        "stays",
        "path: data/stays.jsonl\ntime: day\ncolumns: {id: int, day: date, fee: int, n: int, nights: 'array(row(night date, price int))'}");
    p.model(
        "nights",
        "materialization: exploded\nfrom: source.stays\nexplode: nights\nposition: nth\ngrain: [id, night]");
    rollup(0, "nights", "grain: []", "agg: sum, of: price");
    rollup(2, "nights", "grain: []", "agg: sum, of: fee").says("fee", "every element of nights");
    rollup(2, "nights", "grain: [id]", "agg: sum, of: 'case when price > 0 then price + fee end'");
    rollup(0, "nights", "grain: [night]", "agg: sum, of: fee");
    rollup(0, "nights", "grain: []; where: nth = 1", "agg: sum, of: fee");
    rollup(0, "nights", "grain: []", "agg: sum, of: fee / n");
    p.model(
        "again",
        "materialization: nested\nfrom: ref.nights\ngrain: [id]\nnest: {as: nights, columns: [night, price, nth]}");
    rollup(0, "again", "grain: []", "agg: sum, of: fee");
  }

  @Test
  void aCaseThatFixesADimensionDoesNotAddAcrossIt() {
    String sum = "agg: sum, of: '%s'";
    for (String right :
        List.of("case when amount = 4 then users else 0 end", "if(amount = 4, users, 0)")) {
      rollup(0, "daily", "grain: []", sum.formatted(right));
    }
    for (String wrong :
        List.of(
            "case when amount > 4 then users end",
            "case when amount = 4 then 0 else users end",
            "if(amount = 4, 0, users)",
            "case n when amount then users end",
            "case when amount = 4 then users when amount = 5 then users end")) {
      rollup(2, "daily", "grain: []", sum.formatted(wrong)).says("across amount");
    }
  }

  @Test
  void anExprIsAFlagOnlyIfItsOutcomesAreConstants() {
    p.model(
        "spread",
        """
        materialization: rollup
        from: ref.visits
        grain: [device]
        columns:
          n: {agg: count}
          root: {expr: case when n > 0 then sqrt(n) end}
          whole: {expr: cast(sqrt(n) as int)}
          busy: {expr: cast(case when n > 9 then 1 else 0 end as int)}
        """);
    rollup(2, "spread", "grain: []", "agg: sum, of: root").says("expr of measures");
    rollup(2, "spread", "grain: []", "agg: sum, of: whole").says("expr of measures");
    rollup(0, "spread", "grain: []", "agg: sum, of: busy");
  }

  @Test
  void theSlotsOfAnArrayAreDifferentTimes() {
    String slots =
        "materialization: exploded\nfrom: ref.packed\nselect: {device: device, slots: %s}\nexplode: slots\nas: v\nposition: nth\ngrain: [device, nth]";
    String reading =
        "from: ref.daily\nwhere: amount = 4\ngrain: [device]\ncolumns: {users: {agg: %1$s, of: users}, n: {agg: %1$s, of: n}}";
    for (String packed :
        List.of(
            "materialization: reduced\n" + reading.formatted("sum"),
            "materialization: cumulative\n" + reading.formatted("series, window: 7 days"))) {
      p.model("packed", packed).model("slots", slots.formatted("users"));
      rollup(2, "slots", "grain: [device]", "agg: sum, of: v").says("distinct count", "keep nth");
      rollup(0, "slots", "grain: [nth]", "agg: sum, of: v");
      p.model("slots", slots.formatted("n"));
      rollup(0, "slots", "grain: []", "agg: sum, of: v");
    }
  }

  @Test
  void measuresKeepTheirRulesThroughNestingAndExploding() {
    String nested =
        "materialization: nested\nfrom: ref.daily\nselect: {device: device, %s}\ngrain: [device]\nnest: {as: parts, %s}";
    String exploded =
        "materialization: exploded\nfrom: ref.packed\nexplode: parts\nposition: nth\ngrain: [device, nth]\n";
    p.model(
        "packed",
        nested.formatted("amount: amount, users: users, n: n", "columns: [amount, users, n]"));
    p.model("flat", exploded);
    rollup(2, "flat", "grain: []", "agg: sum, of: users").says("across amount");
    rollup(0, "flat", "grain: [amount]", "agg: sum, of: users");
    rollup(0, "flat", "grain: []", "agg: sum, of: n");
    p.model("packed", nested.formatted("mean: mean", "of: mean"));
    p.model("flat", exploded + "as: m");
    rollup(2, "flat", "grain: []", "agg: sum, of: m").says("average");
  }

  @Test
  void aComputedKeyDoesNotIdentifyAnExplodedRowsParent() {
    p.source(
        "orders",
        "path: data/orders.jsonl\ncolumns: {id: varchar, fee: int, skus: 'array(varchar)'}");
    p.model(
        "lines",
        "materialization: exploded\nfrom: source.orders\nexplode: skus\nas: sku\ngrain: [line]\ncolumns: {line: {expr: id || sku}}");
    rollup(2, "lines", "grain: []", "agg: sum, of: fee").says("every element of skus");
  }

  @Test
  void stitchingAddsAcrossThePartitionsThatItReaches() {
    String stitched =
        "materialization: stitched\nfrom: source.events\ngrain: [amount]\nwithin: %s\ncolumns: {total: {from: ref.daily, agg: sum, of: %s}}";
    p.model("top", stitched.formatted("7 days", "users")).fails(2, "compile").says("several days");
    p.model("top", stitched.formatted("7 days", "n")).call("compile");
    p.model("top", stitched.formatted("24 hours", "users")).call("compile");
  }

  @Test
  void aQueryFollowsTheSameRules() {
    p.fails(2, "query", "daily", "--measure", "users", "--per", "day").says("users", "--by amount");
    p.fails(2, "query", "daily", "--measure", "users", "--by", "amount").says("all time");
    p.fails(2, "query", "daily", "--measure", "user").says("did you mean");
    p.fails(2, "query", "daily", "--measure", "n", "--by", "spend").says("dimension");
    p.fails(2, "query", "daily", "--measure", "n", "--per", "hour").says("--per day");
    p.fails(2, "query", "daily", "--measure", "n", "--from", "2024-01-02T10")
        .says("--from 2024-01-02");
    p.fails(2, "query", "visits", "--measure", "amount").says("not a rollup");
  }

  @Test
  void handWrittenSqlGetsWarningsWithTheirLines() {
    p.write(
        "models/hand.sql",
        "-- totals\nSELECT device,\n  sum(d.users) AS u\nFROM {{ref.daily}} d GROUP BY 1");
    p.call("compile").says("hand.sql:3:3", "warning", "d.users");
    for (String wrong :
        List.of(
            "select avg(mean) from {{ref.daily}}",
            "with d as (select * from {{ref.daily}}) select ds, sum(users) from d group by ds",
            "select sum(users) over (partition by amount order by ds) from {{ref.daily}} as d")) {
      p.write("models/hand.sql", wrong).call("compile").says("hand.sql:1");
    }
    for (String fine :
        List.of(
            "select sum(spend), sum(mean * n) / sum(n), 'sum(users)' from {{ref.daily}}",
            "select ds, amount, sum(users) from {{ref.daily}} group by all",
            "select amount, avg(users) from {{ref.daily}} group by 1",
            "select ds, sum(users) from {{ref.daily}} where amount = 1 group by ds",
            "select sum(users) from (select n as users from {{ref.daily}}) t",
            "sum( ) ) end select avg( from {{ref.daily}} case sum(users")) {
      p.write("models/hand.sql", fine).call("compile").neverSays("hand.sql");
    }
  }

  @Test
  void measuresAreDescribedInWords() {
    Additivity additivity =
        Project.load(p.directory(), new LoadOptions(Optional.empty(), Map.of(), Map.of()))
            .additivity();
    Ref daily = Ref.model("daily");
    assertThat(additivity.describe(daily, "Spend"))
        .contains("Adds across all dimensions and time.");
    assertThat(additivity.describe(daily, "kept"))
        .contains("Does not add across amount or time. Rolls up exactly, from its stored set.");
    assertThat(additivity.describe(daily, "device")).isEmpty();
    assertThat(additivity.measures(daily)).hasSize(8);
  }
}
