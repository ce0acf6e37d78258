package dev.grainline.ingest;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the times at which a relation's rows changed, by a stored digest of each hour or day. */
public final class Digests {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("starts", SqlType.Simple.TIMESTAMP),
          new Column("ends", SqlType.Simple.TIMESTAMP),
          new Column("digest", SqlType.Simple.VARCHAR));

  /** Up to this many are written as literals, which takes fewer statements than a load. */
  private static final int MOST_LISTED = 250;

  /** Begins a digest of values, where that is another than the digest of their text. */
  private static final String OF_VALUES = "v";

  private final Session session;
  private final TableName table;
  private final Map<Interval, String> present;
  private final boolean isOutdated;
  private final IntervalSet changed;

  /** Compares the rows within {@code range}, which starts at a day's start. */
  @Internal
  public Digests(
      Session session,
      TableName table,
      String relation,
      List<Column> columns,
      TimeBuckets hours,
      Interval range) {
    this.session = session;
    this.table = table;
    String ofValues = session.dialect().digestOfValues(columns);
    String ofText = session.dialect().digest(columns);
    String mark = ofValues.equals(ofText) ? "" : OF_VALUES;
    this.present = read(hours.select(ofValues, relation, range), hours, mark);
    Map<Interval, String> stored = new HashMap<>();
    if (session.columns(table).isPresent()) {
      session
          .query("SELECT starts, ends, digest FROM " + table.sql())
          .forEach(row -> stored.put(new Interval(row.time(0), row.time(1)), row.text(2)));
    }
    this.isOutdated = stored.values().stream().anyMatch(digest -> !digest.startsWith(mark));
    Map<Interval, String> alike =
        isOutdated ? read(hours.select(ofText, relation, range), hours, "") : present;
    this.changed =
        IntervalSet.of(
                Stream.concat(present.keySet().stream(), stored.keySet().stream())
                    .filter(group -> !Objects.equals(alike.get(group), stored.get(group)))
                    .toList())
            .intersect(range);
  }

  private Map<Interval, String> read(String select, TimeBuckets hours, String mark) {
    Map<Interval, String> digests = new HashMap<>();
    for (Row row : session.query(select)) {
      digests.merge(
          TimeBuckets.group(TimeBuckets.time(row, 0), hours.time().type()),
          mark + row.text(1),
          (a, b) -> Stream.of((a + " " + b).split(" ", -1)).sorted().collect(joining(" ")));
    }
    return digests;
  }

  /**
   * Tells {@code changing} the times whose rows differ from the last call's, if any, and only then
   * stores the new digests. Rows with no time count as {@link Interval#UNDATED}.
   *
   * @param relation can stand after FROM with an alias
   */
  public static void compare(
      Session session,
      TableName digestTable,
      String relation,
      Column time,
      ZoneId zone,
      Consumer<IntervalSet> changing) {
    Digests digests = whole(session, digestTable, relation, time, zone);
    if (!digests.changed.isEmpty()) {
      digests.store(() -> changing.accept(digests.changed));
    } else {
      digests.renew();
    }
  }

  /** What {@link #compare} would report; nothing is stored. */
  public static IntervalSet changed(
      Session session, TableName digestTable, String relation, Column time, ZoneId zone) {
    return whole(session, digestTable, relation, time, zone).changed;
  }

  private static Digests whole(
      Session session, TableName table, String relation, Column time, ZoneId zone) {
    List<Column> columns = session.describe("SELECT * FROM " + relation + " AS t");
    return new Digests(
        session,
        table,
        relation,
        columns,
        new TimeBuckets(time, session.dialect(), zone),
        Interval.ALL);
  }

  @Internal
  public IntervalSet differences() {
    return changed;
  }

  /** Where nothing changed, replaces stored digests of text with those of values. */
  @Internal
  public void renew() {
    if (isOutdated) {
      store(() -> {});
    }
  }

  /** Replaces the stored digests with the very ones that were compared. */
  @Internal
  public void store(Runnable first) {
    String rows = present.isEmpty() || present.size() > MOST_LISTED ? loaded() : listed();
    try (Publication publication = session.begin()) {
      publication.stageUnread(
          new Write(
              table, COLUMNS, Layout.PLAIN, new Write.Whole(), List.of("SELECT * FROM " + rows)));
      first.run();
      publication.publish();
      publication.commit();
    }
  }

  /** The times are plain text, which is parsed in half the time of typed literals. */
  private String listed() {
    String values =
        present.entrySet().stream()
            .map(
                group ->
                    "(%s, %s, %s)"
                        .formatted(
                            Sql.text(Sql.clockText(group.getKey().start())),
                            Sql.text(Sql.clockText(group.getKey().end())),
                            Sql.text(group.getValue())))
            .collect(joining(",\n  ", "(VALUES ", ") AS digests (starts, ends, digest)"));
    return Sql.subquery(
            Sql.select(
                COLUMNS.stream()
                    .map(
                        column ->
                            session.dialect().cast(column.sql(), column.type())
                                + " AS "
                                + column.sql())
                    .toList(),
                values))
        + " AS digests";
  }

  private String loaded() {
    TableName scratch = session.scratch(COLUMNS);
    session.load(
        scratch,
        COLUMNS,
        present.entrySet().stream()
            .map(group -> Row.of(group.getKey().start(), group.getKey().end(), group.getValue()))
            .iterator());
    return scratch.sql();
  }
}
