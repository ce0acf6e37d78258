package dev.grainline.conformance;

import java.util.List;

/** A family of {@link RandomModels} whose edits add, change, move and drop single columns. */
@SuppressWarnings("StringConcatToTextBlock") // A variant a line shows how they differ.
final class RandomColumns {
  private static final String INCREMENTAL = "materialization: incremental\n";
  private static final String TABLE = "materialization: table\n";

  /** On DuckDB, no compiler can tell which columns this reads. */
  static final String OPAQUE =
      "{{#duckdb}}columns(c -> c in ('user_id', 'spend', 'visits')){{/duckdb}}"
          + "{{^duckdb}}user_id, spend, visits{{/duckdb}}";

  /** Each has {@code user_id}, {@code spend} and {@code visits} for each day, and may have more. */
  private static final List<String> DAILY =
      List.of(
          daily("sum(amount) as spend, count(*) as visits", ""),
          daily("2 * sum(amount) as spend, count(*) as visits", ""),
          daily("sum(amount) as spend, count(device) as visits", ""),
          daily("sum(amount) as spend, count(*) as visits, max(amount) as best", ""),
          daily("count(*) as visits, min(device) as best_device, sum(amount) as spend", ""),
          daily("count(*) as spend, sum(amount) as visits", ""),
          daily("cast(sum(amount) as double precision) as spend, count(*) as visits", ""),
          daily("sum(amount) as spend, count(*) as visits", "where user_id <> 2 "),
          "materialization: rollup\nfrom: %s\ngrain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}, visits: {agg: count}}\n");

  /** Each passes those on in some way, with the day. */
  private static final List<String> BETWEEN =
      List.of(
          "from: ref.@\n",
          "from: ref.@\nselect: {user_id: user_id, spend: spend, visits: visits}\n",
          "from: ref.@\nselect: {user_id: user_id, spend: spend + 1, visits: visits, best: spend}\n",
          "from: ref.@\nselect: {user_id: user_id, spend: visits, visits: spend}\n",
          "from: ref.@\nwhere: spend > 3\n",
          "time: ds\nbatch: true\nsql: select distinct * from {{ref.@}} d\n",
          "time: ds\nsql: select user_id, spend, visits, ds from {{ref.@}} d\n",
          "time: ds\nsql: select user_id, spend, 2 * visits as visits, ds from {{ref.@}} d\n",
          TABLE + "from: ref.@\n",
          INCREMENTAL + "from: ref.@\n",
          INCREMENTAL + "sql: |\n  select " + OPAQUE + " from {{ref.@}} d\n");

  private static final List<String> READERS =
      List.of(
          "materialization: cumulative\nfrom: ref.@\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: spend}}\n",
          INCREMENTAL + "sql: select user_id, sum(visits) as n from {{ref.@}} d group by 1\n",
          INCREMENTAL + "sql: select count(*) as n from {{ref.@}} d where spend > 4\n",
          INCREMENTAL + "sql: |\n  select " + OPAQUE + " from {{ref.@}} d\n",
          // An input that gains the column best takes that name from the outer row.
          INCREMENTAL
              + "sql: select count(*) as n from (select 0 as best) o where exists (select 1 from {{ref.@}} d where best = 0)\n",
          "materialization: scd2\nfrom: ref.@\ngrain: [user_id]\nfeed: full\n",
          "materialization: scd2\nfrom: ref.@\ngrain: [user_id]\nfeed: full\ntrack: [visits]\n",
          TABLE + "sql: select count(*) as n from (select distinct * from {{ref.@}} d) a\n",
          TABLE + "sql: select max(visits) as most from {{ref.@}} d\n");

  static final List<List<String>> FAMILY = List.of(DAILY, BETWEEN, READERS);

  private RandomColumns() {}

  private static String daily(String columns, String filter) {
    return INCREMENTAL
        + "sql: select user_id, "
        + columns
        + " from {{%s}} e "
        + filter
        + "group by 1\n";
  }
}
