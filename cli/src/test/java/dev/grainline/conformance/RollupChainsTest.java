package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Random chains of rollups. Whatever compiles equals the same measure of the raw rows, and a plain
 * distinct count is refused exactly where a claim does not cover it.
 */
class RollupChainsTest extends Conformance {
  private static final int DAYS = 63;
  private static final List<String> DIMENSIONS = List.of("tier", "shop", "item");

  /** A user has one tier for good, one shop a day, and any items. */
  private record Sale(int user, LocalDate day, String tier, String shop, String item, int amount) {
    String value(String dimension) {
      return List.of(tier, shop, item).get(DIMENSIONS.indexOf(dimension));
    }
  }

  private record Level(String partition, List<String> grain) {
    LocalDate ds(LocalDate day) {
      return switch (partition) {
        case "day" -> day;
        case "week" -> day.with(DayOfWeek.MONDAY);
        case "month" -> day.withDayOfMonth(1);
        default -> LocalDate.MIN;
      };
    }
  }

  private record Measure(String name, String yaml, Function<List<Sale>, Number> naive) {}

  private static final List<Measure> MEASURES =
      List.of(
          new Measure("n", "{agg: count}", List::size),
          new Measure("spend", "{agg: sum, of: amount}", sales -> amounts(sales).sum()),
          new Measure(
              "most", "{agg: max, of: amount}", sales -> amounts(sales).max().orElseThrow()),
          new Measure(
              "mean", "{agg: avg, of: amount}", sales -> amounts(sales).average().orElseThrow()),
          new Measure("users", "{agg: count_distinct, of: user_id}", RollupChainsTest::users),
          new Measure(
              "kept", "{agg: count_distinct, of: user_id, store: set}", RollupChainsTest::users),
          new Measure(
              "items",
              "{agg: count_distinct, of: item}",
              sales -> sales.stream().map(Sale::item).distinct().count()),
          new Measure(
              "per_user",
              "{expr: 'cast(spend as double precision) / kept'}",
              sales -> (double) amounts(sales).sum() / users(sales)));

  @Property(tries = 10)
  void whateverCompilesEqualsTheRawRows(@ForAll long seed) {
    Random random = new Random(seed);
    TestProject p = project();
    List<Sale> sales = sales(random, p);
    Map<String, Level> levels = new LinkedHashMap<>();
    Map<String, List<Measure>> held = new HashMap<>();
    for (int chain = 0; chain < 2; chain++) {
      Level first = coarser(random, new Level("day", DIMENSIONS));
      String name = "chain" + chain;
      p.model(
          name,
          yaml(
              "sales",
              first,
              MEASURES.stream().map(each -> each.name() + ": " + each.yaml()).toList()));
      levels.put(name, first);
      held.put(name, MEASURES);
      for (int depth = 0; depth < 3; depth++) {
        String input = name;
        name += "_up";
        Level level = coarser(random, levels.get(input));
        List<String> columns = new ArrayList<>();
        List<Measure> accepted = new ArrayList<>();
        for (Measure measure : held.get(input)) {
          // To sum maxima is allowed, but it is another measure.
          String how = measure.name().equals("most") || random.nextInt(3) > 0 ? "combine" : "sum";
          String column = "%s: {agg: %s, of: %1$s}".formatted(measure.name(), how);
          boolean compiles =
              p.model(name, yaml(input, level, List.of(column))).attempt("ls").status() == 0;
          if (measure.name().equals("users")) {
            assertThat(compiles).as("%s to %s", first, level).isEqualTo(isCovered(first, level));
          } else if (List.of("n", "spend").contains(measure.name())
              || (how.equals("combine") && List.of("most", "mean").contains(measure.name()))) {
            assertThat(compiles).as(column).isTrue();
          }
          if (compiles) {
            columns.add(column);
            accepted.add(measure);
          }
        }
        p.model(name, yaml(input, level, columns));
        levels.put(name, level);
        held.put(name, accepted);
      }
    }
    p.call("run");
    levels.forEach((name, level) -> compare(p, name, level, held.get(name), sales));
  }

  private static boolean isCovered(Level counted, Level level) {
    return counted.partition().equals(level.partition())
        && counted.grain().stream()
            .filter(dimension -> !level.grain().contains(dimension))
            .allMatch(
                each ->
                    each.equals("tier")
                        || (each.equals("shop") && level.partition().equals("day")));
  }

  private static void compare(
      TestProject p, String name, Level level, List<Measure> measures, List<Sale> sales) {
    boolean hasDs = !level.partition().equals("none");
    Map<List<Object>, List<Sale>> groups = new HashMap<>();
    for (Sale sale : sales) {
      List<Object> key =
          new ArrayList<>(hasDs ? List.of(level.ds(sale.day()).toString()) : List.of());
      level
          .grain()
          .forEach(
              dimension -> key.add(sale.value(dimension).isEmpty() ? null : sale.value(dimension)));
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(sale);
    }
    List<String> columns = new ArrayList<>(hasDs ? List.of("ds") : List.of());
    columns.addAll(level.grain());
    int keys = columns.size();
    measures.forEach(measure -> columns.add(measure.name()));
    List<List<Object>> rows = p.table(name, String.join(", ", columns));
    assertThat(rows).as(name).hasSameSizeAs(groups.keySet());
    for (List<Object> row : rows) {
      for (int i = 0; i < measures.size(); i++) {
        double expected =
            measures.get(i).naive().apply(groups.get(row.subList(0, keys))).doubleValue();
        assertThat(((Number) row.get(keys + i)).doubleValue())
            .as("%s of %s in %s", measures.get(i).name(), row, name)
            .isBetween(expected - 1e-9, expected + 1e-9);
      }
    }
  }

  private static Level coarser(Random random, Level level) {
    List<String> sizes =
        level.partition().equals("day")
            ? List.of("day", "day", "day", "day", "week", "month", "none")
            : List.of(level.partition(), level.partition(), "none");
    return new Level(
        sizes.get(random.nextInt(sizes.size())),
        level.grain().stream().filter(unused -> random.nextInt(4) > 0).toList());
  }

  private static String yaml(String from, Level level, List<String> columns) {
    return "materialization: rollup\nfrom: ref.%s\npartition: %s\ngrain: %s\ncolumns:\n  %s"
        .formatted(from, level.partition(), level.grain(), String.join("\n  ", columns));
  }

  /** Sales in the first eight weeks; the source is ready through the end of a week and a month. */
  private static List<Sale> sales(Random random, TestProject p) {
    List<Sale> sales = new ArrayList<>();
    List<String> lines = new ArrayList<>(List.of("user_id,day,tier,shop,item,amount"));
    for (int i = 0; i < 150; i++) {
      int user = random.nextInt(6);
      int day = random.nextInt(14) * 4;
      Sale sale =
          new Sale(
              user,
              LocalDate.of(2024, 1, 1).plusDays(day),
              List.of("a", "b", "").get(user % 3),
              "s" + (user + day / 4) % 2,
              "i" + random.nextInt(3),
              random.nextInt(50));
      sales.add(sale);
      lines.add(
          "%d,%s,%s,%s,%s,%d"
              .formatted(user, sale.day(), sale.tier(), sale.shop(), sale.item(), sale.amount()));
    }
    p.at(LocalDate.of(2024, 1, 1).plusDays(DAYS) + "T12:00:00Z").csv("sales.csv", lines);
    p.source(
        "sales",
        "path: data/sales.csv\ntime: day\nready: clock\ncolumns: {user_id: int, day: date, amount: int}");
    p.model(
        "sales",
        "materialization: incremental\nfrom: source.sales\nadditivity: {entity: user_id, dimensions: {tier: always, shop: day}}");
    return sales;
  }

  private static IntStream amounts(List<Sale> sales) {
    return sales.stream().mapToInt(Sale::amount);
  }

  private static long users(List<Sale> sales) {
    return sales.stream().map(Sale::user).distinct().count();
  }
}
