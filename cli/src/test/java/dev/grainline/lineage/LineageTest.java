package dev.grainline.lineage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The origins of every column of each declarative kind, before it is built and after. */
class LineageTest extends Conformance {
  private final Map<String, List<String>> expected = new LinkedHashMap<>();
  private TestProject p;

  @BeforeEach
  void writeSources() {
    p = project();
    p.csv(
        "sales.csv",
        "id,sold_at,shop,amount,op",
        "1,2024-01-01 10:00:00,n,5,I",
        "2,2024-01-07 23:30:00,s,7,I");
    p.source(
        "sales",
        """
        path: data/sales.csv
        time: sold_at
        columns: {id: int, sold_at: timestamp, shop: varchar, amount: int, op: varchar}
        """);
    p.csv(
        "clicks.csv",
        "id,clicked_at,button,amount",
        "1,2024-01-01 10:05:00,map,1",
        "2,2024-01-07 23:40:00,map,1");
    p.source(
        "clicks",
        """
        path: data/clicks.csv
        time: clicked_at
        columns: {id: int, clicked_at: timestamp, button: varchar, amount: int}
        """);
    p.csv("shops.csv", "shop,city", "n,Oslo", "s,Rome");
    p.source("shops", "path: data/shops.csv\ncolumns: {shop: varchar, city: varchar}");
  }

  @Test
  void rollupAndReduced() {
    model(
        "daily",
        """
        materialization: rollup
        from: source.sales
        where: op <> 'D'
        grain: [shop]
        columns:
          revenue: {agg: sum, of: amount}
          n: {agg: count}
          mean: {agg: avg, of: amount, where: "op = 'I'"}
          buyers: {agg: count_distinct, of: id, store: set}
          per_buyer: {expr: revenue / buyers}
        """,
        "shop: sales.shop",
        "revenue: sales.amount",
        "n:",
        "mean: sales.amount sales.op",
        "mean__state: sales.amount sales.op",
        "buyers: sales.id",
        "buyers__state: sales.id",
        "per_buyer: sales.amount sales.id",
        "ds: sales.sold_at");
    model(
        "weekly",
        """
        materialization: rollup
        from: ref.daily
        partition: week
        grain: []
        columns:
          north: {agg: combine, of: n, where: "shop = 'n'"}
          mean: {agg: combine, of: mean}
          takings: {agg: combine, of: revenue}
          each: {agg: combine, of: per_buyer}
        """,
        "north: daily.n daily.shop",
        "mean: daily.mean daily.mean__state",
        "mean__state: daily.mean daily.mean__state",
        "takings: daily.revenue",
        "each: daily.buyers daily.buyers__state daily.revenue",
        "each__buyers__state: daily.buyers daily.buyers__state",
        "each__buyers__state__state: daily.buyers daily.buyers__state",
        "ds: daily.ds");
    model(
        "ever",
        """
        materialization: rollup
        from: source.sales
        partition: none
        select: {kind: upper(op), cents: amount * 100}
        grain: [kind]
        columns: {total: {agg: sum, of: cents}, latest: {agg: max, of: sold_at}}
        """,
        "kind: sales.op",
        "total: sales.amount",
        "latest: sales.sold_at");
    model(
        "monthly",
        """
        materialization: reduced
        from: source.sales
        grain: [id]
        columns:
          spend: {agg: sum, of: amount, where: "shop = 'n'"}
          n: {agg: count}
        """,
        "id: sales.id",
        "spend: sales.amount sales.shop",
        "n:",
        "ds: sales.sold_at");
    check();
  }

  @Test
  void dedupedAndStitched() {
    model(
        "once",
        """
        materialization: deduped
        from: source.sales
        grain: [id]
        order_by: [op desc]
        columns:
          amount: {agg: sum, of: amount * id}
          shop: {agg: max, of: shop}
          op: {agg: count}
          copies: {agg: count}
        """,
        "id: sales.id",
        "sold_at: sales.sold_at",
        "shop: sales.shop",
        "amount: sales.amount sales.id",
        "op:",
        "copies:",
        "ds: sales.sold_at");
    model(
        "hourly",
        """
        materialization: deduped
        from: ref.once
        partition: hour
        end: 2024-01-01
        select: {id: id}
        grain: [id]
        window: 1 hour
        """,
        "id: once.id",
        "sold_at: once.sold_at",
        "ds: once.sold_at");
    model(
        "followed",
        """
        materialization: stitched
        from: source.sales
        select: {id: id, amount: amount}
        grain: [id]
        within: 1 hour
        columns:
          buttons: {from: source.clicks, agg: set, of: button}
          tips: {from: source.clicks, agg: sum, of: amount, where: "button = 'tip'"}
          n: {from: source.clicks, agg: count}
          last_day: {from: source.clicks, agg: max, of: ds}
          total: {expr: amount + tips}
        """,
        "id: sales.id",
        "amount: sales.amount",
        "sold_at: sales.sold_at",
        "buttons: clicks.button",
        "tips: clicks.amount clicks.button",
        "n:",
        "last_day: clicks.clicked_at",
        "total: clicks.amount clicks.button sales.amount",
        "ds: sales.sold_at");
    check();
  }

  @Test
  void nestedAndExploded() {
    model(
        "packed",
        """
        materialization: nested
        from: source.sales
        grain: [shop]
        nest: {as: sold, columns: [id, amount], order_by: [sold_at desc]}
        """,
        "shop: sales.shop",
        "op: sales.op",
        "sold: sales.amount sales.id",
        "ds: sales.sold_at");
    model(
        "unpacked",
        "materialization: exploded\nfrom: ref.packed\ngrain: [id]\nexplode: sold\nposition: nth",
        "shop: packed.shop",
        "op: packed.op",
        "id: packed.sold",
        "amount: packed.sold",
        "nth: packed.sold",
        "ds: packed.ds");
    model(
        "cities",
        "materialization: nested\nfrom: source.shops\ngrain: [city]\nnest: {as: codes, of: shop}",
        "city: shops.city",
        "codes: shops.shop");
    model(
        "coded",
        "materialization: exploded\nfrom: ref.cities\ngrain: [code]\nexplode: codes\nas: code",
        "city: cities.city",
        "code: cities.codes");
    model(
        "places",
        "materialization: union\ngrain: [shop]\nbranches: {a: {from: source.shops, properties: [city]}}",
        "branch:",
        "shop: shops.shop",
        "properties: shops.city");
    model(
        "facts",
        "materialization: exploded\nfrom: ref.places\ngrain: [shop, key]\nexplode: properties",
        "branch: places.branch",
        "shop: places.shop",
        "key: places.properties",
        "value: places.properties");
    check();
  }

  @Test
  void union() {
    model(
        "paid",
        "materialization: incremental\nfrom: source.sales\nselect: {id: id, amount: amount}",
        "id: sales.id",
        "amount: sales.amount",
        "sold_at: sales.sold_at",
        "ds: sales.sold_at");
    model(
        "mixed",
        """
        materialization: union
        grain: [kind, id]
        branch_column: kind
        branches:
          sale: {from: ref.paid, select: {id: id, amount: -id}, properties: [amount]}
          click: {from: source.clicks, properties: [id, button, clicked_at]}
        """,
        "kind:",
        "id: clicks.id paid.id",
        "amount: clicks.amount paid.id",
        "sold_at: paid.sold_at",
        "clicked_at: clicks.clicked_at",
        "properties: clicks.button clicks.clicked_at clicks.id paid.amount",
        "ds: clicks.clicked_at paid.ds");
    model(
        "timeline",
        """
        materialization: union
        grain: [branch, id]
        time: happened
        branches:
          sale: {from: source.sales, select: {id: id, happened: sold_at}}
          click: {from: source.clicks, select: {id: id, happened: clicked_at}}
        """,
        "branch:",
        "id: clicks.id sales.id",
        "happened: clicks.clicked_at sales.sold_at",
        "properties:",
        "ds: clicks.clicked_at sales.sold_at");
    check();
  }

  @Test
  void entityHistories() {
    String feed =
        """

        from: source.sales
        select: {id: id, shop: shop, cents: amount * 100}
        feed: changes
        deleted_when: "op = 'D'"
        grain: [id]
        track: [shop]
        """;
    String id = "id: sales.id";
    String shop = "shop: sales.shop";
    String cents = "cents: sales.amount";
    model(
        "versions",
        "materialization: scd2" + feed,
        id,
        shop,
        cents,
        "valid_from: sales.sold_at",
        "valid_to: sales.sold_at",
        "is_current: sales.sold_at");
    model("latest", "materialization: scd1" + feed, id, shop, cents);
    model("firsts", "materialization: scd3" + feed, id, shop, cents, "shop_original: sales.shop");
    model("days", "materialization: snapshot" + feed, id, shop, cents, "ds: sales.sold_at");
    model(
        "moves",
        "materialization: changes" + feed,
        id,
        shop,
        cents,
        "changed_at: sales.sold_at",
        "change_type: sales.op",
        "shop_before: sales.shop",
        "ds: sales.sold_at");
    model(
        "extracts",
        "materialization: scd3\nfrom: source.clicks\nfeed: full\ngrain: [id]\norder_by: [amount desc]",
        "id: clicks.id",
        "button: clicks.button",
        "button_original: clicks.button");
    model(
        "observed",
        "materialization: scd2\nfrom: source.shops\ngrain: [shop]",
        "shop: shops.shop",
        "city: shops.city",
        "valid_from:",
        "valid_to:",
        "is_current:");
    model(
        "as_it_was",
        "materialization: incremental\nfrom: source.clicks\njoin: {ref.versions: {using: [id]}}",
        "id: clicks.id",
        "clicked_at: clicks.clicked_at",
        "button: clicks.button",
        "amount: clicks.amount",
        "shop: versions.shop",
        "cents: versions.cents",
        "ds: clicks.clicked_at");
    check();
  }

  private void model(String name, String yaml, String... columns) {
    p.model(name, yaml);
    expected.put(name, List.of(columns));
  }

  private void check() {
    SoftAssertions softly = new SoftAssertions();
    Map<String, List<String>> declared = traced();
    expected.forEach(
        (name, columns) ->
            softly
                .assertThat(declared.get(name))
                .as(name + ", not built")
                .containsExactlyInAnyOrderElementsOf(columns));
    p.call("run");
    Map<String, List<String>> built = traced();
    expected.forEach(
        (name, columns) ->
            softly
                .assertThat(built.get(name))
                .as(name)
                .containsExactlyInAnyOrderElementsOf(columns));
    softly.assertAll();
  }

  /** Each model's columns in the site, with their origins; a question mark is a best effort. */
  private Map<String, List<String>> traced() {
    p.call("docs");
    String page = p.read(".grainline/site/index.html");
    int start = page.indexOf('{', page.indexOf("id=\"data\""));
    JsonObject data =
        JsonParser.parseString(page.substring(start, page.indexOf("</script>", start)))
            .getAsJsonObject();
    Map<String, List<String>> models = new HashMap<>();
    for (JsonElement node : data.getAsJsonArray("nodes")) {
      models.put(
          node.getAsJsonObject().get("name").getAsString(),
          node.getAsJsonObject().getAsJsonArray("columns").asList().stream()
              .map(column -> line(column.getAsJsonObject()))
              .toList());
    }
    return models;
  }

  private static String line(JsonObject column) {
    return column.get("name").getAsString()
        + (column.has("guessed") ? "?" : ":")
        + column.getAsJsonArray("from").asList().stream()
            .map(JsonElement::getAsJsonArray)
            .map(
                origin ->
                    origin.get(0).getAsString().replaceFirst("^\\w+\\.", " ")
                        + "."
                        + origin.get(1).getAsString())
            .sorted()
            .collect(Collectors.joining());
  }
}
