package dev.grainline.additivity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.api.Grainline;
import dev.grainline.api.Problem;
import dev.grainline.model.Ref;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The three outcomes of a sum, by each route, and that each message's fix is accepted. */
class RoutesTest {
  private static final String MONTHLY = "partition: month; grain: []";
  private static final String WHOLE = "partition: none; grain: []";

  private final SoftAssertions softly = new SoftAssertions();
  private Path folder = Path.of("");
  private String lastWritten = "";

  @BeforeEach
  void declare(@TempDir Path temporary) {
    folder = temporary;
    write("grainline.yml", "name: routes; start: 2024-01-01");
    write(
        "sources/sales.yml",
        "path: s.csv; time: day; columns: {id: int, who: int, day: date, city: varchar, amount: int}; tests: [{unique: [id]}]");
    write(
        "sources/bal.yml",
        "path: b.csv; time: day; columns: {acct: int, day: date, balance: int, fx: int}");
    write(
        "sources/orders.yml",
        "path: o.jsonl; columns: {id: int, fee: int, fx: int, items: 'array(row(sku varchar, price int))'}; tests: [{unique: [id]}]");
    write(
        "sources/users.yml",
        "path: u.csv; columns: {who: int, code: varchar, age: int}; tests: [{unique: [who]}, {unique: [code]}]");
    model(
        "balances",
        "incremental; from: source.bal; grain: [acct]; additivity: {measures: {balance: {over_time: last}}}");
    model("lines", "exploded; from: source.orders; grain: [id, sku]; explode: items");
    model(
        "daily",
        "rollup; from: source.sales; grain: [city]; columns: {users: {agg: count_distinct, of: who}, kept: {agg: count_distinct, of: who, store: set}, ids: {agg: count_distinct, of: id}, revenue: {agg: sum, of: amount}, n: {agg: count}, mean: {agg: avg, of: amount}, each: {expr: revenue / n}}");
  }

  @AfterEach
  void report() {
    softly.assertAll();
  }

  private void write(String path, String text) {
    lastWritten = text;
    try {
      Files.createDirectories(folder.resolve(path).getParent());
      Files.writeString(folder.resolve(path), text.replace("; ", "\n") + "\n");
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private void model(String name, String yaml) {
    write("models/" + name + ".yml", "materialization: " + yaml);
  }

  private void total(String from, String keys, String of) {
    model(
        "total",
        "rollup; from: %s; %s; columns: {v: {agg: sum, of: \"%s\"}}".formatted(from, keys, of));
  }

  private void sql(String query) {
    model("total", "view; sql: \"" + query + "\"");
  }

  private void expect(String outcome, String... words) {
    List<Problem> problems =
        Grainline.open(folder).check().problems().stream()
            .filter(each -> !each.text().matches("(?s).*(latest-state|\\.csv|\\.jsonl).*"))
            .toList();
    String said = problems.stream().map(Problem::text).collect(Collectors.joining("\n"));
    String found =
        problems.isEmpty()
            ? "silent"
            : problems.stream().anyMatch(Problem::isError) ? "error" : "warning";
    softly.assertThat(found).as("%s%n%s", lastWritten, said).isEqualTo(outcome);
    for (String word : words) {
      softly.assertThat(said).contains(word);
    }
  }

  private void silent() {
    expect("silent");
  }

  @Test
  void aLevelIsFollowedThroughHistories() {
    model("versions", "scd2; from: ref.balances; feed: full; grain: [acct]");
    total("ref.versions", WHOLE, "balance");
    expect("error", "each version", "is_current");
    total("ref.versions", WHOLE + "; where: is_current", "balance");
    silent();
    total(
        "ref.versions",
        WHOLE + "; where: valid_from <= date '2024-01-05' and valid_to > date '2024-01-05'",
        "balance");
    silent();
    total("ref.versions", WHOLE + "; where: valid_to > current_date", "balance");
    expect("warning");
    total("ref.versions", WHOLE, "fx");
    expect("warning");
    model("seen", "incremental; sql: select acct, balance from {{as_of.versions}}");
    total("ref.seen", MONTHLY, "balance");
    expect("error", "total");
    total("ref.seen", "grain: []", "balance");
    silent();
    model("feed", "changes; from: ref.balances; feed: full; grain: [acct]");
    total("ref.feed", MONTHLY, "balance");
    expect("error", "feed");
    total("ref.feed", MONTHLY, "coalesce(balance, 0) - coalesce(balance_before, 0)");
    silent();
    model(
        "past",
        "cumulative; from: ref.balances; grain: [acct]; columns: {h: {agg: history, of: [balance]}}");
    model(
        "flat",
        "exploded; from: ref.past; where: ds = date '2024-01-31'; explode: h; grain: [acct, h_ds]");
    total("ref.flat", "grain: []", "balance");
    expect("error", "semi-additive");
    total("ref.flat", "grain: [h_ds]", "balance");
    silent();
    total("ref.balances", MONTHLY, "balance * fx");
    expect("warning", "semi-additive", "at: last");
    total("ref.balances", MONTHLY + "; at: last", "balance * fx");
    silent();
  }

  @Test
  void oneMomentOfALevelAdds() {
    model("month_end", "deduped; from: ref.balances; partition: month; grain: [acct]; keep: last");
    total("ref.month_end", MONTHLY, "balance");
    silent();
    total("ref.month_end", "partition: year; grain: []", "balance");
    expect("error");
    model("snap", "snapshot; from: ref.balances; feed: full; grain: [acct]");
    for (String day :
        List.of(
            "ds = cast('2024-01-31' as date)",
            "ds = '2024-01-31'::date",
            "ds = last_day(ds)",
            "ds = {{ds}}")) {
      total("ref.snap", MONTHLY + "; where: " + day, "balance");
      silent();
    }
    total("ref.snap", "partition: year; grain: []; where: ds = last_day(ds)", "balance");
    expect("error");
  }

  @Test
  void sqlHasThePartitionsOfItsModel() {
    model("month_end", "deduped; from: ref.balances; partition: month; grain: [acct]; keep: last");
    String monthly = "partition: month; sql: select acct, balance from {{ref.month_end}}";
    String adding = "; grain: []; columns: {v: {agg: sum, of: balance}}";
    model("total", "rollup; " + monthly + adding);
    silent();
    model("copy", "incremental; " + monthly);
    total("ref.copy", MONTHLY, "balance");
    silent();
    total("ref.copy", WHOLE, "balance");
    expect("error", "semi-additive");

    for (String time : List.of("ds", "day")) {
      String daily = "partition: month; sql: select * from {{ref.balances}}; time: " + time;
      model("total", "rollup; " + daily + adding);
      expect("warning", "semi-additive");
      model("total", "rollup; at: last; " + daily + adding);
      silent();
      model("total", "reduced; " + daily + adding.replace("[]", "[acct]"));
      silent();
    }
    model(
        "copy",
        "incremental; reads: {ref.balances: {lookback: 6 days}}; time: ds; sql: select * from {{ref.balances}}");
    total("ref.copy", "grain: []", "balance");
    silent();
  }

  @Test
  void aCopyStaysACopy() {
    total("ref.lines", WHOLE, "fee / fx");
    expect("warning", "every element of items", "adds");
    total(
        "ref.lines",
        WHOLE + "; additivity: {measures: {v: {adds: fx is the number of lines}}}",
        "fee / fx");
    silent();
    total("ref.lines", WHOLE, "sqrt(fee)");
    expect("warning");
    total("ref.lines", WHOLE, "price * fx");
    silent();
    model(
        "shared",
        "exploded; from: source.orders; select: {id: id, items: items, fee: fee, n: len(items)}; grain: [id, sku]; explode: items");
    total("ref.shared", WHOLE, "fee / n + price");
    silent();
    for (String grain : List.of("[id, sku]", "[id]")) {
      model(
          "most",
          "rollup; from: ref.lines; grain: " + grain + "; columns: {f: {agg: max, of: fee}}");
      total("ref.most", WHOLE, "f");
      expect(grain.equals("[id]") ? "silent" : "error");
    }
    model("most", "rollup; from: ref.lines; grain: [fee, sku]; columns: {n: {agg: count}}");
    total("ref.most", WHOLE, "fee");
    expect("error");
    model(
        "most",
        "rollup; from: ref.daily; partition: month; grain: [city]; columns: {peak: {agg: max, of: users}}");
    total("ref.most", MONTHLY, "peak");
    expect("error", "distinct count");
    model("most", "table; from: source.orders; select: {fee: fee, item: unnest(items)}");
    for (String of : List.of("fee", "item.price")) {
      total("ref.most", WHOLE, of);
      expect(of.equals("item.price") ? "silent" : "error");
    }
    model(
        "most",
        "table; from: source.orders; select: {fees: sum(fee) over (), share: fee / sum(fee) over ()}");
    total("ref.most", WHOLE, "fees");
    expect("error", "window");
    total("ref.most", WHOLE, "share");
    silent();
  }

  @Test
  void whatOnlyTheDataDecidesIsWarnedOf() {
    model(
        "ledger",
        "union; grain: [branch, id]; branches: {sale: {from: source.sales, select: {id: id, x: amount}}, order: {from: source.orders, select: {id: id, x: fee}}}");
    total("ref.ledger", MONTHLY, "x");
    expect("warning", "orders has no time");
    total("ref.ledger", MONTHLY + "; where: branch = 'sale'", "x");
    silent();
    String mailed =
        "stitched; from: source.sales; select: {who: who}; grain: [who]; within: 7 days; columns: {x: {from: source.sales, agg: sum, of: amount}}";
    model("mailed", mailed);
    total("ref.mailed", MONTHLY, "x");
    expect("warning", "credit: last");
    model("mailed", mailed + "; credit: last");
    silent();
    String week =
        "incremental; reads: {source.sales: {lookback: 6 days}}; sql: select * from {{source.sales}}";
    model("week", week);
    total("ref.week", MONTHLY, "amount");
    expect("warning", "lookback", "time: COLUMN");
    model("week", week + "; time: day");
    silent();
    total(
        "source.sales",
        MONTHLY + "; join: {source.users: {using: {who: code}, columns: [age]}}",
        "amount");
    expect("warning", "'01'");
    total("source.sales", MONTHLY + "; join: {source.users: {using: [who]}}", "undeclared");
    expect("warning", "columns: [A, B]");
    total(
        "source.sales",
        MONTHLY + "; join: {source.users: {using: [who], columns: [age]}}",
        "undeclared + amount");
    silent();
  }

  @Test
  void aRatioIsRefusedHoweverItIsSpelt() {
    for (String ratio :
        List.of(
            "revenue * 1e-2 / n",
            "revenue / -n",
            "revenue * (1.0 / n)",
            "revenue // n",
            "revenue * power(n, -1)")) {
      total("ref.daily", MONTHLY, ratio);
      expect("error", "ratio");
    }
    total("ref.daily", MONTHLY, "exp(ln(revenue) - ln(n))");
    expect("warning");
  }

  @Test
  void whatLivesInOnePartitionAddsAcrossThem() {
    total("ref.daily", MONTHLY, "ids");
    silent();
    String visits =
        "rollup; from: source.sales; grain: []; columns: {users: {agg: count_distinct, of: who}}";
    model("visits", visits);
    total("ref.visits", MONTHLY, "users");
    expect("error", "{ds: always}");
    model("visits", visits + "; additivity: {entity: who, dimensions: {ds: month}}");
    silent();
    total("ref.visits", WHOLE, "users");
    expect("error");
    model("visits", visits + "; additivity: {entity: who, dimensions: {ds: always}}");
    silent();
  }

  @Test
  void statesPassThroughAUnion() {
    model(
        "both",
        "union; grain: [branch, city]; branches: {a: {from: ref.daily, where: city = 'a'}, b: {from: ref.daily, where: city = 'b'}}");
    model(
        "total",
        "rollup; from: ref.both; "
            + MONTHLY
            + "; columns: {k: {agg: combine, of: kept}, m: {agg: combine, of: mean}, e: {agg: combine, of: each}}");
    silent();
    model(
        "both",
        "union; grain: [branch, city]; branches: {a: {from: ref.daily}, b: {from: ref.daily}}");
    expect("warning", "same source rows");
  }

  @Test
  void handWrittenSqlIsFollowed() {
    model(
        "counts",
        "incremental; sql: select city, count(distinct who) users, count(distinct id) ids, avg(amount) mean, sum(amount) / count(*) ratio, sum(amount) x from {{source.sales}} group by city");
    for (String of :
        List.of("users warning", "ids silent", "mean error", "ratio error", "x silent")) {
      total("ref.counts", MONTHLY, of.split(" ", -1)[0]);
      expect(of.split(" ", -1)[1]);
    }
    model("same", "view; sql: select * from {{ref.daily}}");
    total("ref.same", WHOLE, "users");
    expect("error");
    String joined = " from {{source.orders}} h join {{ref.lines}} l on h.id = l.id";
    for (String wrong :
        List.of(
            "with d as (select users as people from {{ref.same}}) select sum(people) v from d",
            "select sum(h.fee) v" + joined,
            "select sum(fee) v from {{source.orders}}, unnest(items) t(item)",
            "select sum(s.amount) v from {{source.sales}} s join {{source.users}} u on s.who = u.code",
            "select sum(u.age) v from {{source.sales}} s join {{source.users}} u using (who)",
            "pivot {{ref.daily}} on city using sum(users) group by n")) {
      sql(wrong);
      expect("warning", "total");
    }
    for (String right :
        List.of(
            "select sum(l.price * h.fx), count(*)" + joined,
            "select sum(fee) from (select distinct h.id, h.fee" + joined + ")",
            "select sum(f) from (select h.fee / count(*) over (partition by h.id) f" + joined + ")",
            "select sum(item.price) from {{source.orders}}, unnest(items) t(item)",
            "select sum(s.amount) from {{source.sales}} s left join {{source.users}} u on cast(s.who as varchar) = u.code",
            "select sum(balance) from {{ref.balances}} where ds = (select max(ds) from {{ref.balances}})",
            "select sum(balance) from (from {{ref.balances}} qualify row_number() over (partition by acct order by ds desc) = 1)",
            "select sum(x) from (select amount x from {{source.sales}} union all select fee from {{source.orders}})",
            "select sum((select sum(price) from {{ref.lines}} l where l.id = h.id)) from {{source.orders}} h",
            "select city, sum(amount), sum(other) from {{source.sales}} group by rollup(city)")) {
      sql(right);
      silent();
    }
  }

  @Test
  void branchesAreApartOnlyWhereNoSourceRowIsInBoth() {
    String sales = "select amount v from {{source.sales}} where ";
    for (String filters :
        List.of(
            "city = 'a' | city = 'b' | silent",
            "city = 'a' | city <> 'a' | silent",
            "city in ('a', 'b') | city = 'c' | silent",
            "city = 'a' | city not in ('a', 'b') | silent",
            "city is null | city is not null | silent",
            "amount > 10 | 10 >= amount | silent",
            "day < date '2024-02-01' | day >= '2024-02-01' | silent",
            "amount >= 10 | amount <= 10 | warning",
            "city in ('a', 'b') | city <> 'a' | warning",
            "city <> 'a' | city <> 'b' | warning",
            "city = 'a' or who = 1 | city = 'b' | warning",
            "who = 1 | who = '1' | warning",
            "who = 1 | who = '01' | warning",
            "city = '01' | city <> '1' | warning",
            "day = '2024-01-05' | day = '2024-1-5' | warning")) {
      String[] parts = filters.split(" \\| ", -1);
      sql("select sum(v) from (" + sales + parts[0] + " union all " + sales + parts[1] + ")");
      expect(parts[2]);
    }
    for (String branch :
        List.of(
            "select v from (select amount v, # k from {{source.sales}}) where k = #",
            "select v from (select amount v, who + # who from {{source.sales}}) where who = #",
            "select h.fee v from {{source.orders}} h join {{ref.lines}} l on h.id = l.id where l.sku = 's#'",
            "select fee v from {{ref.lines}} where sku = 's#'",
            "select balance v from {{ref.balances}} where ds = '2024-01-0#'",
            "select balance v from {{ref.balances}} where day = '2024-01-0#'")) {
      sql(
          "select sum(v) from (%s union all %s)"
              .formatted(branch.replace('#', '1'), branch.replace('#', '2')));
      expect("warning");
    }
  }

  @Test
  void aCountOfAColumnIsOfItsOwnRows() {
    String joined = " from {{source.users}} u left join {{source.sales}} s on s.who = u.who";
    for (String wrong :
        List.of(
            "select count(u.who)" + joined,
            "select u.who, count(s.id)"
                + joined
                + " left join {{source.bal}} b on b.acct = u.who group by 1")) {
      sql(wrong);
      expect("warning", "count(distinct");
    }
    for (String right :
        List.of(
            "select count(*), count(s.id), count(u.age), count(distinct u.who)" + joined,
            "select count(u.who) from {{source.sales}} s left join {{source.users}} u on s.who = u.who")) {
      sql(right);
      silent();
    }
  }

  @Test
  void aDistinctCountIsKnownByItsOtherSpellings() {
    for (String count :
        List.of(
            "len(list(distinct who))",
            "len(list_distinct(list(who)))",
            "list_unique(list(who))",
            "sum(distinct amount)")) {
      sql("select sum(n) from (select city, " + count + " n from {{source.sales}} group by city)");
      expect("warning", "distinct values");
    }
    sql("select sum(n) from (select city, len(list(who)) n from {{source.sales}} group by city)");
    silent();
    model("sets", "rollup; from: source.sales; grain: [city]; columns: {s: {agg: set, of: who}}");
    total("ref.sets", WHOLE, "len(s)");
    expect("warning", "distinct values");
    // Only a rollup has "store".
    model(
        "visits",
        "stitched; from: source.sales; grain: [id]; within: 1 day; columns: {c: {from: source.sales, agg: count_distinct, of: city}}");
    total("ref.visits", WHOLE, "c");
    expect("error", "in a rollup of the rows that visits reads, write");
  }

  @Test
  void usualJoinsAreProved() {
    model("versions", "scd2; from: ref.balances; feed: full; grain: [acct]");
    String unsold =
        "select sum(u.age) from {{source.users}} u left join {{source.sales}} s on s.who = u.who where ";
    String version =
        "select sum(s.amount) from {{source.sales}} s join {{ref.versions}} v on s.who = v.acct and s.day >= v.valid_from and ";
    for (String right :
        List.of(
            unsold + "s.who is null",
            version + "s.day < coalesce(v.valid_to, date '9999-12-31')",
            version + "(v.valid_to is null or s.day < v.valid_to)",
            "select d.n, sum(s.amount) from range(9) d(n) left join {{source.sales}} s on s.who = d.n group by 1",
            "select sum(x.p), sum(h.fee) from {{source.orders}} h, lateral (select sum(price) p from {{ref.lines}} l where l.id = h.id) x")) {
      sql(right);
      silent();
    }
    for (String wrong :
        List.of(
            unsold + "s.city is null",
            unsold + "s.who is not null",
            version + "(v.valid_to is null or s.day <= v.valid_to)",
            "select sum(s.amount) from range(9) d(n) join {{source.sales}} s on s.who <= d.n",
            "select sum(x.p) from {{source.orders}} h, lateral (select sum(price) p from {{ref.lines}} l where l.id = h.fx) x")) {
      sql(wrong);
      expect("warning");
    }
  }

  @Test
  void whatMayBeRightAfterSqlIsNoError() {
    for (String pick :
        List.of("qualify rank() over (partition by acct order by ds desc) = 1", "where fx = 1")) {
      model("picked", "view; sql: select * from {{ref.balances}} " + pick);
      total("ref.picked", WHOLE, "balance");
      expect("warning");
    }
    model("picked", "view; sql: select * from {{ref.balances}} where acct = 1");
    expect("error");
    model("means", "view; sql: select who, avg(amount) a from {{source.sales}} group by who");
    total("ref.means", WHOLE, "a");
    expect("error");
    total("ref.means", "partition: none; grain: [who]", "a");
    silent();
    String spent = "sum(amount) over (partition by who) t from {{source.sales}})";
    sql("select sum(t) from (select distinct who, " + spent);
    silent();
    sql("select sum(t) from (select distinct who, city, " + spent);
    expect("warning");
  }

  @Test
  void aLevelThatStandsTwiceInOnePartitionIsNotForgotten() {
    for (String array : List.of("series, of: balance, window: 2 days", "history, of: [balance]")) {
      model(
          "past",
          "cumulative; from: ref.balances; grain: [acct]; columns: {xs: {agg: " + array + "}}");
      model(
          "slots",
          "exploded; from: ref.past; explode: xs; position: nth; grain: [acct, nth]"
              + (array.startsWith("series") ? "; as: balance" : ""));
      for (String kind : List.of("scd1", "snapshot")) {
        model("held", kind + "; from: ref.slots; feed: full; grain: [acct, nth]");
        total("ref.held", kind.equals("scd1") ? WHOLE : "grain: []", "balance");
        expect("warning", "total");
      }
    }
    String most = "grain: [fx]; columns: {balance: {agg: max, of: balance}}";
    model("months", "deduped; from: ref.balances; partition: month; grain: [acct, fx]");
    model("most", "rollup; from: ref.months; partition: month; " + most);
    total("ref.most", MONTHLY, "balance");
    expect("error", "total");
    model(
        "twice",
        "incremental; reads: {ref.balances: {lookback: 1 day}}; sql: select acct, fx, balance from {{ref.balances}}");
    model("most", "rollup; from: ref.twice; partition: month; at: last; " + most);
    total("ref.most", MONTHLY, "balance");
    expect("warning", "total");
    model("ever", "table; sql: select distinct acct, fx, balance from {{ref.balances}}");
    model("again", "incremental; partition: day; sql: select acct, fx, balance from {{ref.ever}}");
    for (String kind : List.of("rollup", "deduped")) {
      model("most", kind + "; from: ref.again; partition: day; " + most);
      total("ref.most", "grain: []", "balance");
      expect("warning", "total");
    }
  }

  @Test
  void strictRefusesWhatIsNotVouchedFor() {
    write("grainline.yml", "name: routes; start: 2024-01-01; additivity: strict");
    total("ref.lines", WHOLE, "fee / fx");
    expect("error", "total");
    sql("select sum(users) as v from {{ref.daily}}");
    expect("error", "{v: {adds:");
    model(
        "total",
        "view; sql: select sum(users) as v from {{ref.daily}}; additivity: {measures: {v: {adds: these are user-days}}}");
    silent();
    assertThat(Grainline.open(folder).project().additivity().describe(Ref.model("total"), "v"))
        .hasValueSatisfying(text -> assertThat(text).contains("these are user-days"));
    model("total", "view; from: ref.daily; additivity: {measures: {users: {adds: ' '}}}");
    expect("error", "nothing says how users adds up");
  }
}
