package dev.grainline.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Another tool, with the same two models and the same test of their grain. */
enum Peer {
  DBT("dbt", "main") {
    @Override
    void write(Site site) throws IOException {
      String config =
          "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='ds', batch_size='day', lookback=0, concurrent_batches=false, begin='%s') }}\n"
              .formatted(Workloads.START);
      String day =
          "DATE '{{ model.batch.event_time_start.strftime('%Y-%m-%d') if model.batch else '2000-01-01' }}'";
      site.write(
          "dbt_project.yml",
          "name: benchmark\nprofile: benchmark\nflags: {send_anonymous_usage_stats: false}\n");
      site.write(
          "profiles.yml",
          "benchmark: {target: only, outputs: {only: {type: duckdb, path: "
              + Site.WAREHOUSE
              + "}}}\n");
      site.write("models/daily.sql", config + DAILY.replace("$FIRST", day).replace("$LAST", day));
      site.write(
          "models/activity.sql",
          config
              + ACTIVITY
                  .replace("$DAY", day)
                  .replace(
                      "$SELF",
                      "{% if is_incremental() %}{{ this }}{% else %}(SELECT NULL::bigint AS user_id, []::date[] AS dates_active, 0::bigint AS datelist_int, 0::bigint AS total, NULL::date AS ds){% endif %}"));
      for (String model : MODELS) {
        site.write(
            "tests/" + model + "_grain.sql",
            "SELECT user_id, ds FROM {{ ref('" + model + "') }} GROUP BY ALL HAVING count(*) > 1");
      }
    }

    @Override
    List<String> arguments(int first, int end) {
      return List.of(
          "build",
          "--event-time-start",
          Workloads.day(first),
          "--event-time-end",
          Workloads.day(end));
    }
  },
  SQLMESH("SQLMesh", "built") {
    @Override
    void write(Site site) throws IOException {
      String header =
          "MODEL (name built.%s, kind INCREMENTAL_BY_TIME_RANGE (time_column ds%s), columns (%s, ds date), audits (unique_combination_of_columns(columns := (user_id, ds))));\n";
      site.write(
          "config.yaml",
          """
          gateways: {only: {connection: {type: duckdb, database: %s}}}
          model_defaults: {dialect: duckdb, start: '%s'}
          disable_anonymized_analytics: true
          """
              .formatted(Site.WAREHOUSE, Workloads.START));
      site.write(
          "models/daily.sql",
          header.formatted("daily", "", "user_id bigint, events bigint, amount bigint")
              + DAILY.replace("$FIRST", "@start_date").replace("$LAST", "@end_date"));
      site.write(
          "models/activity.sql",
          header.formatted(
                  "activity",
                  ", batch_size 1",
                  "user_id bigint, dates_active date[], datelist_int bigint, total bigint")
              + ACTIVITY.replace("$DAY", "@start_date").replace("$SELF", "built.activity"));
    }

    @Override
    List<String> arguments(int first, int end) {
      return first == 0
          ? List.of(
              "plan",
              "--auto-apply",
              "--no-prompts",
              "--execution-time",
              Workloads.day(end) + " 00:00:01")
          : List.of("run", "--end", Workloads.day(end - 1));
    }
  };

  static final List<String> MODELS = List.of("daily", "activity");
  private static final String DAILY =
      """
      SELECT user_id, count(*) AS events, sum(amount)::bigint AS amount, happened_at::date AS ds
      FROM main.events WHERE happened_at >= $FIRST AND happened_at < $LAST + INTERVAL 1 DAY GROUP BY 1, 4""";
  private static final String ACTIVITY =
      """
      SELECT coalesce(y.user_id, t.user_id) AS user_id,
        list_concat(CASE WHEN t.user_id IS NULL THEN [] ELSE [$DAY] END, [d FOR d IN y.dates_active IF d > $DAY - 30]) AS dates_active,
        ((coalesce(y.datelist_int, 0) * 2) & 1073741823) + CASE WHEN t.user_id IS NULL THEN 0 ELSE 1 END AS datelist_int,
        (coalesce(y.total, 0) + coalesce(t.amount, 0))::bigint AS total, $DAY AS ds
      FROM (SELECT * FROM $SELF AS earlier WHERE ds = $DAY - 1) AS y
      FULL OUTER JOIN (
        SELECT user_id, sum(amount) AS amount FROM main.events
        WHERE happened_at >= $DAY AND happened_at < $DAY + INTERVAL 1 DAY GROUP BY 1
      ) AS t ON y.user_id = t.user_id""";

  final String title;
  final String schema;

  Peer(String title, String schema) {
    this.title = title;
    this.schema = schema;
  }

  abstract void write(Site site) throws IOException;

  /** What builds the days from {@code first} up to {@code end}. */
  abstract List<String> arguments(int first, int end);

  /** Its launcher, if {@code BENCHMARK_DBT} or {@code BENCHMARK_SQLMESH} names one. */
  Optional<String> launcher() {
    return Optional.ofNullable(System.getenv("BENCHMARK_" + name()));
  }

  Cost build(Site site, int first, int end) throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(launcher().orElseThrow());
    command.command().addAll(arguments(first, end));
    command.environment().put("DO_NOT_TRACK", "1");
    return site.measure(command);
  }
}
