package dev.grainline.benchmark;

import java.util.List;

/** Each kind against the SQL that one would write by hand, and at ten times the size. */
record Kinds(Lab lab) {
  private static final int DAYS = 365;
  private static final String HISTORY = "from: source.extracts\nfeed: full\ngrain: [id]";
  private static final String MERGE =
      """
    MERGE INTO built USING (SELECT id, tier, score FROM extracts WHERE extracted_on = $DAY) AS t USING (id)
    WHEN MATCHED AND (built.tier <> t.tier OR built.score <> t.score) THEN UPDATE SET tier = t.tier, score = t.score
    WHEN NOT MATCHED THEN INSERT VALUES (t.id, t.tier, t.score)
    WHEN NOT MATCHED BY SOURCE THEN DELETE""";
  private static final String TODAY = "happened_at >= $START AND happened_at < $END";

  /**
   * One kind.
   *
   * @param columns those that are compared, with their types
   * @param day what the loop does each day to the table {@code built}
   */
  record Kind(String name, String keys, String columns, String day) {
    String names() {
      return columns.replaceAll("\\(.*?\\)", "").replaceAll("(\\w+) [^,]+", "$1");
    }
  }

  static final List<Kind> ALL =
      List.of(
          daily(
              "incremental",
              "from: source.events\nwhere: amount > 9",
              "user_id bigint, happened_at timestamp, amount bigint",
              "SELECT *, $DAY FROM events WHERE amount > 9 AND " + TODAY),
          daily(
              "rollup",
              "from: source.events\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}",
              "user_id bigint, total bigint",
              "SELECT user_id, sum(amount), $DAY FROM events WHERE " + TODAY + " GROUP BY 1"),
          daily(
              "deduped",
              "from: source.events\ngrain: [user_id]",
              "user_id bigint, happened_at timestamp, amount bigint",
              "SELECT *, $DAY FROM events WHERE "
                  + TODAY
                  + " QUALIFY row_number() OVER (PARTITION BY user_id ORDER BY happened_at) = 1"),
          daily(
              "nested",
              "from: source.events\npartition: day\ngrain: [user_id]\nnest: {as: items, columns: [happened_at, amount], order_by: [happened_at]}",
              "user_id bigint, items struct(happened_at timestamp, amount bigint)[]",
              "SELECT user_id, list((happened_at, amount) ORDER BY happened_at), $DAY FROM events WHERE "
                  + TODAY
                  + " GROUP BY 1"),
          daily(
              "exploded",
              "from: source.baskets\npartition: day\ngrain: [user_id, item]\nexplode: items",
              "user_id bigint, item bigint",
              "SELECT user_id, unnest(items).item, $DAY FROM baskets WHERE day = $DAY"),
          daily(
              "union",
              """
          partition: day
          grain: [type, happened_at]
          branch_column: type
          branches:
            event: {from: source.events, select: {user_id: user_id}, properties: [amount]}
            click: {from: source.clicks, select: {user_id: user_id}}""",
              "type varchar, user_id bigint, properties map(varchar, varchar)",
              "SELECT 'event', user_id, MAP {'amount': amount::varchar}, $DAY FROM events WHERE %1$s UNION ALL SELECT 'click', user_id, MAP {}, $DAY FROM clicks WHERE %1$s"
                  .formatted(TODAY)),
          daily(
              "stitched",
              "from: source.views\ngrain: [view_id]\nwithin: 24 hours\ncolumns: {clicks: {from: source.clicks, agg: count}}",
              "view_id bigint, clicks bigint",
              """
          SELECT v.view_id, count(c.view_id), $DAY
          FROM (FROM views WHERE %s) v
          LEFT JOIN (FROM clicks WHERE happened_at >= $START AND happened_at < $END + INTERVAL 1 DAY) c
            ON c.view_id = v.view_id AND c.happened_at >= v.happened_at AND c.happened_at < v.happened_at + INTERVAL 1 DAY
          GROUP BY 1"""
                  .formatted(TODAY)),
          daily(
              "sessions",
              "from: source.events\ngrain: [user_id]\ngap: 30 minutes\ncolumns: {events: {agg: count}}",
              "user_id bigint, session_start timestamp, session_end timestamp, events bigint",
              """
          SELECT user_id, min(happened_at) AS began, max(happened_at), count(*), $DAY
          FROM (
            SELECT *, count_if(is_first) OVER (PARTITION BY user_id ORDER BY happened_at) AS session
            FROM (
              SELECT *, coalesce(happened_at - lag(happened_at) OVER (PARTITION BY user_id ORDER BY happened_at) > INTERVAL 30 MINUTE, TRUE) AS is_first
              FROM events WHERE happened_at >= $START - INTERVAL 30 MINUTE AND happened_at < $END + INTERVAL 1 DAY))
          GROUP BY user_id, session HAVING began >= $START AND began < $END"""),
          new Kind(
              "reduced",
              "from: source.events\ngrain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}}",
              "user_id bigint, spend bigint[], ds date",
              """
          MERGE INTO built USING (
            SELECT user_id, list_append(coalesce(spend, list_resize([0], day($DAY) - 1, 0)), coalesce(amount, 0)) AS spend, date_trunc('month', $DAY)::date AS ds
            FROM (FROM built WHERE ds = date_trunc('month', $DAY))
            FULL JOIN (SELECT user_id, sum(amount) AS amount FROM events WHERE %s GROUP BY 1) USING (user_id)
          ) USING (user_id, ds) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT"""
                  .formatted(TODAY)),
          daily(
              "snapshot",
              HISTORY,
              "id bigint, tier varchar, score bigint",
              "FROM extracts WHERE extracted_on = $DAY"),
          daily(
              "changes",
              HISTORY,
              "id bigint, change_type varchar, tier varchar, tier_before varchar, score bigint, score_before bigint",
              """
          SELECT id, CASE WHEN y.id IS NULL THEN 'insert' WHEN t.id IS NULL THEN 'delete' ELSE 'update' END, t.tier, y.tier, t.score, y.score, $DAY
          FROM (FROM extracts WHERE extracted_on = $BEFORE) y FULL JOIN (FROM extracts WHERE extracted_on = $DAY) t USING (id)
          WHERE y.tier IS DISTINCT FROM t.tier OR y.score IS DISTINCT FROM t.score"""),
          new Kind("scd1", HISTORY, "id bigint, tier varchar, score bigint", MERGE),
          new Kind("scd3", HISTORY, "id bigint, tier varchar, score bigint", MERGE));

  void compare(Kind kind) throws Exception {
    Site small = data(kind, 1);
    Site large = data(kind, 10);
    Site loop = lab.site();
    Site ours =
        lab.site()
            .write("models/built.yml", "materialization: " + kind.name() + "\n" + kind.keys());
    ours.write("sources/extracts.yml", "table: main.extracts\ntime: extracted_on\n");
    ours.write("sources/baskets.yml", "table: main.baskets\ntime: day\n");
    for (String source : List.of("views", "clicks")) {
      ours.write("sources/" + source + ".yml", "table: main." + source + "\ntime: happened_at\n");
    }
    String statements =
        "CREATE TABLE built (" + kind.columns() + ")" + Workloads.loop(DAYS, true, kind.day());
    String[] run = {"run", "-s", "built", "--date", Workloads.day(DAYS - 1)};
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side("loop", () -> loop.copy(large).script(statements)),
            new Lab.Side("a tenth of the data", () -> ours.copy(small).grainline(run)),
            new Lab.Side("grainline", () -> ours.copy(large).grainline(run)));
    Lab.speedUp(costs.get(0), costs.get(2), 1);
    Lab.growth(costs.get(1), costs.get(2), 10);
    String compared = "(SELECT " + kind.names() + " FROM built)";
    Lab.requireEqual(Lab.digest(loop, compared), Lab.digest(ours, compared));
  }

  private Site data(Kind kind, int times) throws Exception {
    if (kind.keys().equals(HISTORY)) {
      Site site = lab.site();
      site.sql(Workloads.extracts(lab.scaled(2_000L * times), DAYS));
      return site;
    }
    Site site = lab.events(500_000L * times, 5_000L * times, DAYS);
    if (kind.keys().contains("source.baskets")) {
      site.sql(
          "CREATE TABLE baskets AS SELECT user_id, list(DISTINCT {item: amount}) AS items, happened_at::date AS day FROM events GROUP BY ALL ORDER BY day");
    } else if (kind.keys().contains("source.clicks")) {
      site.sql(
          """
          CREATE TABLE views AS SELECT rowid AS view_id, user_id, happened_at FROM events;
          CREATE TABLE clicks AS SELECT view_id, user_id, happened_at + INTERVAL 1 HOUR AS happened_at FROM views WHERE view_id % 3 = 0""");
    }
    return site;
  }

  private static Kind daily(String name, String keys, String columns, String select) {
    return new Kind(
        name,
        keys,
        columns + ", ds date",
        "DELETE FROM built WHERE ds = $DAY;\nINSERT INTO built " + select);
  }
}
