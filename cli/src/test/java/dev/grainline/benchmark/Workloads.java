package dev.grainline.benchmark;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.stream.IntStream;

/** The benchmark's data, its models, and the hand-written SQL that gives the same rows. */
final class Workloads {
  static final LocalDate START = LocalDate.of(2013, 1, 1);

  static final String ACTIVITY =
      """
      materialization: cumulative
      from: source.events
      grain: [user_id]
      columns:
        dates_active: {agg: dates, window: 30 days}
        datelist_int: {agg: bits, window: 30 days}
        total: {agg: sum, of: amount}
      """;

  static final String DAILY_ROLLUP =
      """
      materialization: rollup
      from: source.events
      grain: [user_id]
      columns:
        events: {agg: count}
        amount: {agg: sum, of: amount}
      """;

  static final String DAILY_BY_HAND =
      """
      materialization: incremental
      grain: [user_id]
      sql: select user_id, count(*) as events, sum(amount) as amount from {{source.events}} group by 1
      """;

  static final String BATCHABLE_BY_HAND =
      """
      materialization: incremental
      grain: [user_id]
      sql: |
        select user_id, count(*) as events, sum(amount) as amount, cast(happened_at as date) as ds
        from {{source.events}} group by 1, 4
      """;

  static final String VERSIONS =
      """
      materialization: scd2
      from: source.extracts
      feed: full
      grain: [id]
      """;

  static final String CREATE_EVENTS =
      "CREATE TABLE events (user_id bigint, happened_at timestamp, amount bigint)";

  /** The history of {@link #wideExtracts}, in which no key comes or goes. */
  static final String VERSIONS_OF_TWO_EXTRACTS =
      """
      (SELECT id, notes, min(extracted_on),
        CASE WHEN max(extracted_on) = DATE '2013-01-02' THEN DATE '9999-12-31' ELSE DATE '2013-01-02' END,
        max(extracted_on) = DATE '2013-01-02'
      FROM extracts GROUP BY id, notes)""";

  private Workloads() {}

  static String day(int index) {
    return START.plusDays(index).toString();
  }

  /** Adds events from day {@code first} up to {@code end}, in order of time, to random users. */
  static String events(long perDay, long users, int first, int end) {
    return """
        INSERT INTO events
        SELECT hash(i) %% %2$d, TIMESTAMP '%3$s' + to_seconds(i * 86400 // %1$d), hash(-i - 1) %% 100
        FROM range(%4$d, %5$d) AS t (i)"""
        .formatted(perDay, users, START, perDay * first, perDay * end);
  }

  static String eventsOnTrino(long perDay, long users, int days) {
    return """
        CREATE TABLE events WITH (partitioning = ARRAY['month(happened_at)']) AS
        SELECT abs(noise %% %2$d) AS user_id, abs(noise / %2$d %% 100) AS amount,
          date_add('second', i * 86400 / %1$d, TIMESTAMP '%3$s 00:00:00.000000') AS happened_at
        FROM (
          SELECT d * %1$d + n AS i, from_big_endian_64(xxhash64(to_big_endian_64(d * %1$d + n))) AS noise
          FROM UNNEST(sequence(0, %4$d - 1)) AS days (d) CROSS JOIN UNNEST(sequence(0, %1$d - 1)) AS t (n))"""
        .formatted(perDay, users, START, days);
  }

  static String eventsOnSpark(long perDay, long users, int days) {
    return """
        CREATE TABLE events USING iceberg PARTITIONED BY (months(happened_at)) AS
        SELECT pmod(xxhash64(id), %2$d) AS user_id, pmod(xxhash64(-id - 1), 100) AS amount,
          timestampadd(SECOND, id * 86400 DIV %1$d, TIMESTAMP_NTZ '%3$s') AS happened_at
        FROM range(%4$d)"""
        .formatted(perDay, users, START, perDay * days);
  }

  static String eventsOnPostgres(long perDay, long users, int first, int end) {
    return """
        INSERT INTO events
        SELECT abs(hashint8(i)) %% %2$d, TIMESTAMP '%3$s' + i * 86400 / %1$d * INTERVAL '1 second', abs(hashint8(-i - 1)) %% 100
        FROM generate_series(CAST(%4$d AS bigint), %5$d - 1) AS t (i)"""
        .formatted(perDay, users, START, perDay * first, perDay * end);
  }

  /** As {@link #extracts}, with an index on the day. */
  static String extractsOnPostgres(long keys, int days) {
    return """
        CREATE TABLE extracts AS
        SELECT id, 'tier ' || (d + abs(hashint8(id)) %% 97) / 97 %% 5 AS tier,
          (d + abs(hashint8(-id - 1)) %% 211) / 211 AS score, DATE '%s' + CAST(d AS int) AS extracted_on
        FROM (SELECT i %% %2$d AS id, i / %2$d AS d FROM generate_series(CAST(0 AS bigint), %3$d - 1) AS t (i)) AS t
        WHERE hashint8(id * 16 + d / 30) %% 50 <> 0;
        CREATE INDEX ON extracts (extracted_on);
        VACUUM ANALYZE extracts"""
        .formatted(START, keys, keys * days);
  }

  /** A key changes about five times a year, and is absent for one month in fifty. */
  static String extracts(long keys, int days) {
    return """
        CREATE TABLE extracts AS
        SELECT id, 'tier ' || (d + hash(id) %% 97) // 97 %% 5 AS tier,
          CAST((d + hash(-id) %% 211) // 211 AS bigint) AS score, DATE '%s' + CAST(d AS int) AS extracted_on
        FROM (SELECT i %% %2$d AS id, i // %2$d AS d FROM range(%3$d) AS t (i))
        WHERE hash(id, d // 30) %% 50 <> 0"""
        .formatted(START, keys, keys * days);
  }

  /** Two days' extracts with 320 characters for each key, of which a fifth change. */
  static String wideExtracts(long keys) {
    return """
        CREATE TABLE extracts AS
        SELECT id, repeat(md5(id || CASE WHEN id %% 5 = 0 THEN d ELSE 0 END), 10) AS notes,
          DATE '%s' + CAST(d AS int) AS extracted_on
        FROM (SELECT i %% %2$d AS id, i // %2$d AS d FROM range(2 * %2$d) AS t (i))"""
        .formatted(START, keys);
  }

  static String activityLoop(int days) {
    return "CREATE TABLE activity (user_id bigint, dates_active date[], datelist_int bigint, total bigint, ds date)"
        + loop(
            days,
            true,
            activityDay(
                "list_concat(CASE WHEN t.user_id IS NULL THEN [] ELSE [$DAY] END, list_filter(y.dates_active, lambda d: d > $DAY - 30))",
                "coalesce(y.datelist_int, 0) * 2 & 1073741823"));
  }

  static String activityLoopOnTrino(int days) {
    return "CREATE TABLE activity (user_id bigint, dates_active array(date), datelist_int bigint, total bigint, ds date)"
        + " WITH (partitioning = ARRAY['ds'])"
        + Script.SEPARATOR
        + "SET SESSION iceberg.collect_extended_statistics_on_write = false"
        + loop(
            days,
            false,
            activityDay(
                "IF(t.user_id IS NULL, ARRAY[], ARRAY[$DAY]) || filter(coalesce(y.dates_active, ARRAY[]), d -> d > $DAY - INTERVAL '30' DAY)",
                "bitwise_and(coalesce(y.datelist_int, 0) * 2, 1073741823)"));
  }

  static String activityLoopOnSpark(int days) {
    return "CREATE TABLE activity (user_id bigint, dates_active array<date>, datelist_int bigint, total bigint, ds date)"
        + " USING iceberg PARTITIONED BY (ds)"
        + loop(
                days,
                false,
                activityDay(
                    "IF(t.user_id IS NULL, array(), array($DAY)) || filter(coalesce(y.dates_active, array()), d -> d > $DAY - 30)",
                    "coalesce(y.datelist_int, 0) * 2 & 1073741823"))
            .replace("TIMESTAMP '", "TIMESTAMP_NTZ '");
  }

  static String activityLoopOnPostgres(int days) {
    return "CREATE TABLE activity (user_id bigint, dates_active date[], datelist_int bigint, total bigint, ds date);\nCREATE INDEX ON activity (ds)"
        + loop(
            days,
            true,
            activityDay(
                "CASE WHEN t.user_id IS NOT NULL THEN ARRAY[$DAY] END || coalesce(array_remove(y.dates_active, $DAY - 30), '{}')",
                "coalesce(y.datelist_int, 0) * 2 & 1073741823"));
  }

  static String versionsLoopOnPostgres(int days) {
    return versionsLoop(days)
        .replace(
            "CREATE OR REPLACE TEMPORARY TABLE changes",
            "CREATE TEMPORARY TABLE changes ON COMMIT DROP");
  }

  static String dailyLoop(int days) {
    return "CREATE TABLE daily (user_id bigint, events bigint, amount bigint, ds date)"
        + loop(
            days,
            true,
            """
            DELETE FROM daily WHERE ds = $DAY;
            INSERT INTO daily
            SELECT user_id, count(*), sum(amount), $DAY FROM events
            WHERE happened_at >= $START AND happened_at < $END GROUP BY 1""");
  }

  static String versionsLoop(int days) {
    return "CREATE TABLE versions (id bigint, tier varchar, score bigint, valid_from date, valid_to date, is_current boolean)"
        + loop(
            days,
            true,
            """
            CREATE OR REPLACE TEMPORARY TABLE changes AS
            SELECT coalesce(y.id, t.id) AS id, t.tier, t.score, t.id IS NOT NULL AS is_present
            FROM (SELECT * FROM versions WHERE is_current) AS y
            FULL OUTER JOIN (SELECT * FROM extracts WHERE extracted_on = $DAY) AS t ON y.id = t.id
            WHERE y.id IS NULL OR t.id IS NULL OR y.tier IS DISTINCT FROM t.tier OR y.score IS DISTINCT FROM t.score;
            UPDATE versions SET valid_to = $DAY, is_current = FALSE WHERE is_current AND id IN (SELECT id FROM changes);
            INSERT INTO versions SELECT id, tier, score, $DAY, DATE '9999-12-31', TRUE FROM changes WHERE is_present""");
  }

  /** One day of the cumulative, straight from the events. */
  static String activityOn(int index) {
    return onDay(
        index,
        """
        (SELECT user_id,
          coalesce(list_sort(list(DISTINCT d) FILTER (d > $DAY - 30), 'DESC'), []),
          coalesce(bit_or(CASE WHEN d > $DAY - 30 THEN 1::bigint << ($DAY - d) END), 0),
          sum(amount)::bigint, $DAY
        FROM (SELECT *, happened_at::date AS d FROM events WHERE happened_at < $END) GROUP BY 1)""");
  }

  private static String activityDay(String dates, String olderBits) {
    return """
        DELETE FROM activity WHERE ds = $DAY;
        INSERT INTO activity
        SELECT coalesce(y.user_id, t.user_id), %s,
          (%s) + CASE WHEN t.user_id IS NULL THEN 0 ELSE 1 END,
          coalesce(y.total, 0) + coalesce(t.amount, 0), $DAY
        FROM (SELECT * FROM activity WHERE ds = $BEFORE) AS y
        FULL OUTER JOIN (
          SELECT user_id, sum(amount) AS amount FROM events
          WHERE happened_at >= $START AND happened_at < $END GROUP BY 1
        ) AS t ON y.user_id = t.user_id"""
        .formatted(dates, olderBits);
  }

  static String loop(int days, boolean hasTransactions, String day) {
    String step = hasTransactions ? String.join(Script.SEPARATOR, "BEGIN", day, "COMMIT") : day;
    return IntStream.range(0, days)
        .mapToObj(index -> Script.SEPARATOR + onDay(index, step))
        .collect(joining());
  }

  private static String onDay(int index, String sql) {
    return sql.replace("$DAY", "DATE '" + day(index) + "'")
        .replace("$BEFORE", "DATE '" + day(index - 1) + "'")
        .replace("$START", "TIMESTAMP '" + day(index) + " 00:00:00'")
        .replace("$END", "TIMESTAMP '" + day(index + 1) + " 00:00:00'");
  }
}
