package dev.grainline.additivity;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Grows a forest of models, each of which ends a chain. Every one has the dimensions {@code k} and
 * {@code g}, and in {@code v} whatever its chain makes of the amounts of the base rows.
 */
final class RandomChains {
  private static final int LONGEST = 4;

  /** How a model's rows lie in time. */
  enum Time {
    DAY,
    MONTH,
    NONE
  }

  /**
   * A model.
   *
   * @param key what is truly unique in each partition, if that is known
   * @param chain the names of all the models that it is made from, and its own
   */
  record Link(String name, Time time, @Nullable List<String> key, List<String> chain, int depth) {}

  final Map<String, String> models = new LinkedHashMap<>();
  final List<Link> links = new ArrayList<>();
  private final List<Link> roots =
      List.of(
          new Link("orders", Time.DAY, List.of("id"), List.of(), 0),
          new Link("people", Time.NONE, List.of("k"), List.of(), 0),
          new Link("balances", Time.DAY, List.of("k"), List.of(), 0));
  private final Random random;
  private int histories;

  RandomChains(long seed, int count) {
    random = new Random(seed);
    while (links.size() < count) {
      Link from = any();
      if (random.nextInt(5) < 2) {
        sql(from);
      } else {
        yaml(from);
      }
    }
  }

  private Link any() {
    List<Link> open = links.stream().filter(link -> link.depth < LONGEST).toList();
    return pick(open.isEmpty() || random.nextInt(4) == 0 ? roots : open);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private Link add(Link from, Time time, @Nullable List<String> key, String yaml, Link... others) {
    Link link = between(from, time, key, yaml, others);
    links.add(link);
    return link;
  }

  private Link between(
      Link from, Time time, @Nullable List<String> key, String yaml, Link... others) {
    String name = "m" + models.size();
    models.put(name, "materialization: " + yaml.replace("; ", "\n") + "\n");
    List<String> chain = new ArrayList<>(from.chain);
    Stream.of(others).forEach(other -> chain.addAll(other.chain));
    chain.add(name);
    return new Link(name, time, key, chain, from.depth + 1);
  }

  /** The names that {@link #read} gives to an input's key. */
  private static List<String> renamed(@Nullable List<String> key) {
    List<String> names = new ArrayList<>();
    for (String column : key == null ? List.<String>of() : key) {
      names.add(column.matches("[kg]") ? column : "u" + names.size());
    }
    return names;
  }

  private String read(Link from, String more) {
    List<String> keys = renamed(from.key);
    StringBuilder items = new StringBuilder("k: k, g: g");
    for (int i = 0; from.key != null && i < keys.size(); i++) {
      items.append(keys.get(i).startsWith("u") ? ", " + keys.get(i) + ": " + from.key.get(i) : "");
    }
    String value =
        random.nextInt(4) > 0
            ? "v"
            : pick(
                "coalesce(v, 0)",
                "v * sign(k + 9)",
                "v // sign(k + 9)",
                "v * cast(k >= 0 as int)",
                "gcd(v, 0)",
                "case when g = 1 then v end");
    List<String> filters = new ArrayList<>(List.of("g = 1", "k > 1", "k = g"));
    if (from.time == Time.DAY) {
      filters.addAll(List.of("ds = date '2024-01-30'", "ds = last_day(ds)"));
    }
    String where = random.nextInt(5) == 0 ? "; where: \"" + pick(filters) + "\"" : "";
    if (from.key != null && from.key.contains("valid_from") && random.nextBoolean()) {
      where = "; where: " + pick("is_current", "not is_current");
    }
    return "from: ref.%s%s; select: {%s, v: \"%s\"%s}"
        .formatted(from.name, where, items, value, more);
  }

  private static String partition(Time time) {
    return "partition: " + (time == Time.DAY ? "day" : time == Time.MONTH ? "month" : "none");
  }

  private static List<String> plus(List<String> key, String column) {
    return Stream.concat(key.stream(), Stream.of(column)).toList();
  }

  /** The columns of a kind that keeps only its grain. */
  private static String columns(List<String> grain, String... measures) {
    return Stream.concat(
            Stream.of("k", "g")
                .filter(name -> !grain.contains(name))
                .map(name -> name + ": {expr: '1'}"),
            Stream.of(measures))
        .collect(joining(", ", "grain: " + grain + "; columns: {", "}"));
  }

  private void yaml(Link from) {
    List<String> key = from.key == null ? null : renamed(from.key);
    List<String> grain = pick(List.of(List.of("k"), List.of("g"), List.of("k", "g")));
    Time later =
        from.time == Time.NONE
            ? Time.NONE
            : pick(List.of(from.time, from.time, Time.MONTH, Time.NONE));
    String agg = "{agg: " + pick("sum", "sum", "max", "min", "first", "last") + ", of: v}";
    String input = read(from, "");
    boolean isDaily = from.time == Time.DAY;
    switch (random.nextInt(16)) {
      case 0 -> add(from, from.time, key, pick("view; ", "table; ") + input);
      case 1 -> {
        Time time = from.time == Time.NONE ? Time.DAY : pick(List.of(from.time, Time.MONTH));
        add(
            from,
            time,
            time == from.time || from.time == Time.NONE ? key : null,
            "incremental; %s; %s".formatted(input, partition(time)));
      }
      case 2, 3 -> {
        String at = isDaily && later == Time.MONTH && random.nextBoolean() ? "; at: last" : "";
        add(
            from,
            later,
            grain,
            "rollup; %s; %s%s; %s"
                .formatted(input, partition(later), at, columns(grain, "v: " + agg)));
      }
      case 4 ->
          add(
              from,
              later,
              grain,
              "deduped; %s; %s; grain: %s; %s"
                  .formatted(
                      input,
                      partition(later),
                      grain,
                      pick("keep: last", "columns: {v: " + agg + "}")));
      case 5 -> {
        if (key != null) {
          add(
              from,
              from.time,
              plus(key, "nth"),
              "exploded; %s; explode: xs; as: x; position: nth; grain: %s"
                  .formatted(read(from, ", xs: '[1, 2]'"), plus(key, "nth")));
        }
      }
      case 6 -> {
        String flat = "from: ref.%s; select: {k: k, g: g, v: v}".formatted(from.name);
        explode(
            between(
                from,
                from.time,
                null,
                "nested; %s; grain: [k, g]; nest: {as: xs, columns: [v]}".formatted(flat)),
            "");
      }
      case 7 -> {
        if (isDaily) {
          explode(
              between(
                  from,
                  Time.MONTH,
                  null,
                  "reduced; %s; grain: [k, g]; columns: {xs: %s}".formatted(input, agg)),
              "; as: v");
        }
      }
      case 8 -> {
        if (isDaily && random.nextBoolean()) {
          String window = pick("}", ", window: 1 day}", ", window: 2 days}");
          add(
              from,
              Time.DAY,
              grain,
              "cumulative; %s; %s"
                  .formatted(input, columns(grain, "v: " + agg.replace("}", window))));
        } else if (isDaily) {
          boolean isSeries = random.nextBoolean();
          String array = isSeries ? "series, of: v, window: 2 days" : "history, of: [v]";
          explode(
              between(
                  from,
                  Time.DAY,
                  null,
                  "cumulative; %s; grain: [k, g]; columns: {xs: {agg: %s}}"
                      .formatted(input, array)),
              isSeries ? "; as: v" : "");
        }
      }
      case 9 -> {
        Link other = random.nextBoolean() ? from : any();
        if (key != null
            && other.key != null
            && key.equals(renamed(other.key))
            && from.time != Time.MONTH
            && other.time != Time.MONTH) {
          Time time = isDaily ? Time.DAY : other.time;
          add(
              from,
              time,
              plus(key, "branch"),
              "union; grain: %s; branches: {a: {%s}, b: {%s}}"
                  .formatted(
                      plus(key, "branch"),
                      input.replace("; ", ", "),
                      read(other, "").replace("; ", ", ")),
              other);
        }
      }
      case 10 -> {
        if (isDaily) {
          add(
              from,
              Time.DAY,
              List.of("id"),
              "stitched; from: ref.orders; select: {id: id, k: k, g: g}; grain: [id]; match: [k]; within: %s; credit: %s; columns: {v: {from: ref.%s, %s}"
                  .formatted(
                      pick("1 day", "3 days"),
                      pick("all", "all", "first", "last"),
                      from.name,
                      agg.substring(1)));
        }
      }
      case 11 -> {
        if (isDaily) {
          add(
              from,
              Time.DAY,
              plus(grain, "session_start"),
              "sessions; %s; gap: %s; %s"
                  .formatted(input, pick("1 hour", "25 hours"), columns(grain, "v: " + agg)));
        }
      }
      case 12, 13 -> {
        if (isDaily && key != null) {
          history(from, key, input);
        }
      }
      case 14 -> {
        if (from.key != null
            && models.getOrDefault(from.name, "grain:").contains("grain:")
            && from.key.stream().allMatch(List.of("k", "g")::contains)
            && from.time != Time.MONTH) {
          add(
              from,
              Time.DAY,
              List.of("id"),
              "incremental; from: ref.orders; join: {ref.%s: {using: %s, columns: {w: v}}}; select: {id: id, k: k, g: g, v: w}"
                  .formatted(from.name, from.key));
        }
      }
      default ->
          add(
              from,
              from.time,
              null,
              "table; from: ref.%s; select: {k: k, g: g, %s}"
                  .formatted(
                      from.name,
                      pick(
                          "v: v, x: 'unnest([1, 2])'",
                          "v: 'unnest([v])'",
                          "v: 'max(v) over (partition by k)'",
                          "v: 'sum(v) over ()'")));
    }
  }

  private void explode(Link packed, String as) {
    List<String> key = List.of("k", "g", "nth");
    String where = packed.time == Time.DAY ? pick("", "; where: ds = date '2024-01-31'") : "";
    add(
        packed,
        packed.time,
        key,
        "exploded; from: ref.%s%s; explode: xs%s; position: nth; grain: %s"
            .formatted(packed.name, where, as, key));
  }

  private void history(Link from, List<String> key, String input) {
    String kind = List.of("scd1", "scd2", "scd3", "snapshot", "changes").get(histories++ % 5);
    add(
        from,
        kind.startsWith("scd") ? Time.NONE : Time.DAY,
        kind.equals("scd2")
            ? plus(key, "valid_from")
            : kind.equals("changes") ? plus(key, "changed_at") : key,
        "%s; %s; grain: %s; feed: %s".formatted(kind, input, key, pick("full", "changes")));
  }

  private void sql(Link from) {
    Link other = any();
    String agg = pick("sum", "sum", "max", "any_value");
    String join = pick("join", "left join");
    String on = pick("a.k = b.k", "a.k = b.k and a.g = b.g", "a.g = b.g", "a.k <= b.k");
    String query =
        pick(
            "with t as (select * from X) select k, g, v from t where " + pick("g = 1", "k > 1"),
            "select a.k, a.g, %s.v from X a %s Y b on %s".formatted(pick("a", "b"), join, on),
            "select a.k, a.g, %s.v from X a %s Y b on %s".formatted(pick("a", "b"), join, on),
            "select a.k, a.g, a.v from X a %s {{ref.people}} b using (k)".formatted(join),
            "select coalesce(a.k, b.k) k, 1 g, %s.v from X a full join Y b on %s"
                .formatted(pick("a", "b"), on),
            "select a.k, a.g, %s.v from X a join (select k, %s(v) v from Y group by k) b on %s"
                .formatted(pick("a", "b"), agg, pick("a.k = b.k", "a.g = b.k")),
            "select k, g, v from X a where exists (select 1 from Y b where " + on + ")",
            "select k, g, (select %s(b.v) from Y b where %s) v from X a".formatted(agg, on),
            "select k, g, b.v from X a, lateral (select %s(b.v) v from Y b where %s) b"
                .formatted(agg, on),
            "select k, g, v from X, "
                + pick("unnest([1, 2]) t(x)", "unnest([k, g]) t(x)", "(values (1)) t(x)"),
            "select k, g, v from (select *, unnest([1, 2]) x from X)",
            "select k, g, %s(v) v from X group by %s"
                .formatted(agg, pick("k, g", "all", "k, g, v")),
            "select k, 1 g, %s(v) v from X group by %s".formatted(agg, pick("k", "rollup(k)")),
            "select distinct " + pick("", "on (k) ") + "k, g, v from X",
            "select k, g, %s over (partition by %s) v from X"
                .formatted(pick(agg + "(v)", "lag(v)"), pick("k", "k, g", "k order by g")),
            "select k, g, v from X qualify row_number() over (partition by %s order by v) %s"
                .formatted(pick("k", "g"), pick("= 1", "<= 2")),
            "select k, g, v from X where g = 1 %s select k, g, v from %s"
                .formatted(pick("union all", "union", "except"), pick("X", "X where g = 2", "Y")),
            "select k, g, v from X order by v limit " + pick("1", "3"));
    Link[] others = query.contains(" Y") ? new Link[] {other} : new Link[0];
    boolean isDaily = from.time != Time.MONTH && other.time != Time.MONTH && random.nextBoolean();
    String keys = isDaily ? "incremental; partition: day" : pick("view", "table");
    String tag = "{{ref." + from.name + "}}";
    if (isDaily && from.time == Time.DAY && random.nextInt(4) == 0) {
      keys += "; reads: {ref." + from.name + ": {lookback: 1 day}}";
    } else if (isDaily
        && models.getOrDefault(from.name, "").matches("(?s)\\w+: (scd2|snapshot|cumulative).*")) {
      tag = "{{as_of." + from.name + "}}";
    }
    String text = query.replace(" X", " " + tag).replace(" Y", " {{ref." + other.name + "}}");
    add(from, isDaily ? Time.DAY : Time.NONE, null, keys + "; sql: \"" + text + "\"", others);
  }
}
