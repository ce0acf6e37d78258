package dev.grainline.conformance;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Random projects over the sources of {@link RandomHistory}, and random edits of them. */
@SuppressWarnings("StringConcatToTextBlock") // A variant a line shows how they differ.
final class RandomModels {
  /** Fails on the rows that {@link RandomHistory} poisons. */
  static final String GUARD = "tests: [{expression: 'coalesce(amount, 0) >= 0'}]\n";

  /** Models that keep the columns of the events, in variants. {@code %s} is the input. */
  private static final List<List<String>> SHAPERS =
      List.of(
          List.of(
              "from: %s\nwhere: coalesce(amount, 0) <> 1\n",
              "from: %s\nwhere: coalesce(amount, 0) <> 2\n",
              "materialization: table\nfrom: %s\n",
              "materialization: incremental\nfrom: %s\n"),
          List.of(
              "materialization: incremental\nfrom: %s\n" + GUARD,
              "materialization: incremental\nfrom: %s\nwhere: user_id <> 3\n" + GUARD),
          List.of(
              "time: seen_at\nsql: select user_id, seen_at, amount, device from {{%s}} e\n",
              "materialization: table\ntime: seen_at\nsql: select user_id, seen_at, 2 * amount as amount, device from {{%s}} e\n"),
          List.of(
              "materialization: incremental\ntime: seen_at\nbatch: true\n"
                  + "sql: select user_id, seen_at, amount * factor as amount, device from {{%s}} e cross join {{source.rates}} r\n",
              "materialization: incremental\ntime: seen_at\nsql: select user_id, seen_at, amount, device from {{%s}} e\n"),
          List.of(
              "materialization: deduped\nfrom: %s\ngrain: [user_id]\nwindow: 1 day\n",
              "materialization: deduped\nfrom: %s\ngrain: [user_id]\nkeep: last\n"));

  private static final String TOTALS = "materialization: cumulative\nfrom: %s\ngrain: [user_id]\n";
  private static final String FEED =
      "from: %s\ngrain: [user_id]\nfeed: changes\norder_by: [amount, device]\nselect: {user_id: user_id, spent: amount}\n";
  private static final String SESSIONS =
      "materialization: sessions\ngrain: [user_id]\ncolumns: {amount: {agg: sum, of: amount}}\n";
  private static final String EXTRACTS = "from: source.hosts\ngrain: [host_id]\nfeed: full\n";

  /** Families of models: each is a list of models, of which {@code @} names the one before. */
  private static final List<List<List<String>>> READERS =
      List.of(
          List.of(
              List.of(
                  TOTALS
                      + "columns: {total: {agg: sum, of: amount}, recent: {agg: bits, window: 3 days}}\n",
                  TOTALS
                      + "columns: {total: {agg: sum, of: amount}, state: {agg: growth}}\nforget_after: 2 days\n",
                  TOTALS
                      + "columns: {total: {agg: sum, of: amount}, recent: {agg: bits, window: 3 days}}\nretention: 2 days\n",
                  TOTALS
                      + "columns: {total: {agg: sum, of: amount}}\npartial: true\nstart: 2024-01-02\n")),
          List.of(
              List.of(
                  "materialization: incremental\nreads: {%1$s: {lookback: 1 day}}\nsql: select user_id, sum(amount) as amount from {{%1$s}} e group by 1\ngrain: [user_id]\n",
                  "materialization: incremental\nsql: select user_id, sum(amount) as amount from {{%s}} e group by 1\nretention: 2 days\n",
                  "materialization: incremental\nsql: select user_id, sum(amount) as amount from {{%s}} e group by 1\nend: 2024-01-05\n"),
              List.of(
                  "materialization: cumulative\nfrom: ref.@\ngrain: [user_id]\ncolumns: {n: {agg: sum, of: amount, window: 2 days}, m: {agg: count}}\n",
                  "materialization: table\nsql: select user_id, sum(amount) as amount from {{ref.@}} d group by 1\n")),
          List.of(
              List.of(
                  "materialization: incremental\ncolumns: {n: bigint}\nsql: select coalesce((select n from {{previous}} y), 0) + count(*) as n from {{%s}} e\n",
                  "materialization: incremental\npartition: week\npartial: true\nsql: select count(*) as n from {{%s}} e\n",
                  "materialization: incremental\npartition: week\nsql: select count(*) as n from {{%s}} e\n")),
          List.of(
              List.of(
                  "materialization: scd2\n" + EXTRACTS,
                  "materialization: snapshot\n" + EXTRACTS,
                  "materialization: scd2\ntrack: []\n" + EXTRACTS),
              List.of(
                  "materialization: incremental\nfrom: %s\njoin: {ref.@: {using: {user_id: host_id}, columns: [country]}}\n",
                  "materialization: incremental\nsql: select country, count(*) as n from {{as_of.@}} d group by 1\n")),
          List.of(
              List.of(
                  "materialization: scd3\n" + EXTRACTS,
                  "materialization: changes\n" + EXTRACTS,
                  "materialization: changes\nempty_extracts: all\n" + EXTRACTS,
                  "materialization: scd1\n" + EXTRACTS)),
          List.of(
              List.of("materialization: scd1\n" + FEED, "materialization: scd3\n" + FEED),
              List.of(
                  "materialization: incremental\nfrom: ref.@\ntime: due\n"
                      + "select: {user_id: user_id, due: \"date '2024-01-01' + interval '1' day * cast(abs(spent) %% 4 as int)\"}\n")),
          List.of(
              List.of(
                  "materialization: incremental\nfrom: %s\npublish_group: GROUP\n",
                  "materialization: incremental\nfrom: %s\nwhere: user_id > 1\npublish_group: GROUP\n"),
              List.of("materialization: incremental\nfrom: ref.@\npublish_group: GROUP\n" + GUARD)),
          List.of(
              List.of(
                  "materialization: rollup\nfrom: %s\ngrain: [device]\ncolumns: {users: {agg: count_distinct, of: user_id, store: set}}\n"),
              List.of(
                  "materialization: rollup\nfrom: ref.@\npartition: week\ngrain: []\ncolumns: {users: {agg: combine, of: users}}\n",
                  "materialization: rollup\nfrom: ref.@\npartition: none\ngrain: []\ncolumns: {users: {agg: combine, of: users}}\n")),
          List.of(
              List.of(
                  "materialization: reduced\nfrom: %s\npartition: week\ngrain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}}\n",
                  "materialization: union\ngrain: [kind, id]\nbranch_column: kind\n"
                      + "branches: {host: {from: source.hosts, select: {id: host_id}, properties: [country]}}\n")),
          List.of(
              List.of("materialization: deduped\nfrom: %s\ngrain: [user_id]\n"),
              List.of(
                  "materialization: stitched\nfrom: ref.@\ngrain: [user_id]\nwithin: 36 hours\ncolumns: {later: {from: source.events, agg: count}}\n",
                  "materialization: stitched\nfrom: ref.@\ngrain: [user_id]\ncredit: last\nwithin: 3 days\ncolumns: {later: {from: source.events, agg: count}}\n",
                  "materialization: stitched\nfrom: ref.@\ngrain: [user_id]\nmatch: [device]\ncredit: first\nwithin: 36 hours\ncolumns: {later: {from: source.events, agg: count}}\n")),
          List.of(
              List.of(
                  SESSIONS + "from: %s\ngap: 14 hours\n",
                  SESSIONS + "from: %s\ngap: 2 days\n" + GUARD,
                  SESSIONS + "from: %s\ngap: 30 hours\nretention: 2 days\n",
                  SESSIONS + "from: %s\ngap: 30 hours\npartial: true\nstart: 2024-01-02\n",
                  SESSIONS
                      + "from: %s\ngap: 1 day\nend: 2024-01-04\ntests: [{expression: amount <> 5, severity: quarantine}]\n",
                  SESSIONS + "time: seen_at\nsql: select * from {{%s}} e\ngap: 1 day\n"),
              List.of("materialization: incremental\nfrom: ref.@\n")),
          List.of(
              List.of(
                  "materialization: nested\nfrom: %s\ngrain: [user_id, seen_at]\nselect: {user_id: user_id, amount: amount}\n"
                      + "nest: {as: amounts, columns: [amount], order_by: [amount]}\n"),
              List.of(
                  "materialization: exploded\nfrom: ref.@\nexplode: amounts\nposition: n\ngrain: [user_id, seen_at, n]\n")));

  /** A model of the project: its variants, with their inputs filled in, and the one in use. */
  record Choice(List<String> variants, int chosen) {
    String yaml() {
      return variants.get(chosen);
    }
  }

  private RandomModels() {}

  static Map<String, Choice> project(Random random) {
    Map<String, Choice> models = new LinkedHashMap<>();
    List<String> eventLike = new ArrayList<>(List.of("source.events"));
    for (int shapers = random.nextInt(3); shapers > 0; shapers--) {
      eventLike.add(
          "ref." + add(models, pick(SHAPERS, random), pick(eventLike, random), "", random));
    }
    for (int readers = 1 + random.nextInt(2); readers > 0; readers--) {
      String input =
          eventLike.get(
              Math.max(random.nextInt(eventLike.size()), random.nextInt(eventLike.size())));
      String group = "g" + models.size();
      String previous = "";
      boolean editsColumns = readers == 1 && random.nextBoolean();
      for (List<String> variants : editsColumns ? RandomColumns.FAMILY : pick(READERS, random)) {
        previous =
            add(
                models,
                variants.stream().map(yaml -> yaml.replace("GROUP", group)).toList(),
                input,
                previous,
                random);
      }
    }
    return models;
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String add(
      Map<String, Choice> models,
      List<String> variants,
      String input,
      String previous,
      Random random) {
    String name = "m" + models.size();
    List<String> filled =
        variants.stream().map(yaml -> yaml.replace("@", previous).formatted(input)).toList();
    models.put(name, new Choice(filled, random.nextInt(filled.size())));
    return name;
  }
}
