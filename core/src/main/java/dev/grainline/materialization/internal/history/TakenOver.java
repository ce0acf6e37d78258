package dev.grainline.materialization.internal.history;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Model;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The table of versions that an {@code scd2} goes on from. Each of its rows is kept as it is, and
 * the feed counts only after them: changes after the last of their key, and extracts after the last
 * of all.
 */
final class TakenOver {
  private static final Key<Reference> FROM =
      Key.of(
              "from",
              Reference.SHAPE,
              "The table of versions, as an untimed source or a model of one.")
          .required();
  private static final Key<String> VALID_FROM =
      Key.of("valid_from", Shapes.TEXT, "Its column for when a version began.")
          .orElse(Versions.VALID_FROM);
  private static final Key<String> VALID_TO =
      Key.of(
              "valid_to",
              Shapes.TEXT,
              "Its column for when a version ended. NULL, or a time from the year 9000 on, is open.")
          .orElse(Versions.VALID_TO);

  static final Key<Settings> KEY =
      Key.of(
          "takes_over",
          Shapes.shortFor(FROM, Section.of("takes_over", FROM, VALID_FROM, VALID_TO)),
          "An existing table of versions, which the history starts with and goes on from.");

  private static final LocalDateTime OPEN_FROM = LocalDateTime.of(9000, 1, 1, 0, 0);
  private static final String END = "__end";

  private final Context context;
  private final Rows table;
  private final Column from;
  private final Column to;
  private final Location at;

  private TakenOver(Settings keys, Context context) {
    this.context = context;
    this.at = keys.at(FROM);
    this.table =
        context.describe(
            "SELECT * FROM " + context.whole(context.node(keys.get(FROM).ref())) + " AS former");
    this.from =
        Context.requireTime(
            table.require(keys.get(VALID_FROM), keys.at(VALID_FROM)), keys.at(VALID_FROM));
    this.to =
        Context.requireTime(
            table.require(keys.get(VALID_TO), keys.at(VALID_TO)), keys.at(VALID_TO));
  }

  static Optional<TakenOver> of(Model model, Context context) {
    return model.find(KEY).map(keys -> new TakenOver(keys, context));
  }

  /** The edge to the table, if the model takes one over. */
  static Optional<Edge> edge(Definition definition) {
    Optional<Ref> former = definition.model().find(KEY).map(keys -> keys.get(FROM).ref());
    if (former.filter(ref -> definition.node(ref).timing().isFromTimedData()).isPresent()) {
      definition.error(
          KEY,
          "the table to take over must be read whole, and " + former.get() + " is timed",
          "name a source that has no time");
    }
    return former.map(ref -> Edge.of(ref, Edge.Mode.WHOLE));
  }

  /** The type that dates versions, given the feed's own: no time of day is lost. */
  SqlType timeType(SqlType fed) {
    return fed == SqlType.Simple.DATE ? from.type() : fed;
  }

  /** A condition: an extract of this time is later than every change in the table. */
  String precedes(String time, SqlType type) {
    return "coalesce(%s > (SELECT max(coalesce(%s, %s)) FROM __former), TRUE)"
        .formatted(context.dialect().cast(time, type), END, EntityHistory.AT);
  }

  /** The changes that are later than their key's last in the table. */
  String laterThanOwn(EntityHistory history, String changes) {
    return "SELECT * FROM %s AS fed WHERE NOT EXISTS (SELECT 1 FROM __former WHERE %s AND coalesce(__former.%s, __former.%4$s) >= fed.%4$s)"
        .formatted(
            Sql.subquery(changes), sameKey(history, "__former", "fed"), END, EntityHistory.AT);
  }

  /**
   * The first steps of the query: {@code __former} has the table's rows in the history's columns. A
   * value that it lacks is NULL.
   */
  With begin(EntityHistory history) {
    Dialect dialect = context.dialect();
    table.require(Column.names(history.keys()), at);
    List<String> items = new ArrayList<>();
    for (Column column : columns(history)) {
      items.add(
          Column.find(table.columns(), column.name())
                  .map(
                      own ->
                          own.stored().equals(column.stored())
                              ? own.sql()
                              : dialect.castExactly(
                                  own.sql(),
                                  own.type(),
                                  column.stored(),
                                  "the table taken over has a value that does not fit the column "
                                      + column.name()
                                      + ": "))
                  .orElse(dialect.cast("NULL", column.stored()))
              + " AS "
              + column.sql());
    }
    items.add(dialect.cast(from.sql(), history.timeType()) + " AS " + EntityHistory.AT);
    items.add(
        "CASE WHEN %s < %s THEN %s END AS %s"
            .formatted(
                to.sql(),
                context.time().boundary(OPEN_FROM, to.type()),
                dialect.cast(to.sql(), history.timeType()),
                END));
    String next = " OVER " + history.byKey(EntityHistory.AT);
    String isInOrder =
        "%1$s IS NOT NULL AND (%2$s IS NULL OR %1$s < %2$s) AND (__next IS NULL OR coalesce(%2$s <= __next, FALSE))"
            .formatted(EntityHistory.AT, END);
    String complaint =
        "'the table taken over has versions that overlap, or that end before they begin, for ' || "
            + history.keyText();
    return new With()
        .step("__taken", Sql.select(items, table.as("former")))
        .step(
            "__former",
            "SELECT * FROM (SELECT *, lead(%s)%s AS __next FROM __taken WHERE coalesce(%1$s <> %s, TRUE)) AS __taken"
                    .formatted(EntityHistory.AT, next, END)
                + Sql.where(dialect.require(isInOrder, complaint)));
  }

  /**
   * What the feed is compared with: for a key that the table changes from the range's start on, its
   * open version there.
   *
   * @param start empty for the first range
   */
  String seed(EntityHistory history, Optional<String> own, Optional<String> start) {
    String names = Sql.quoteAll(Column.names(columns(history))) + ", " + EntityHistory.AT;
    List<String> selects =
        new ArrayList<>(
            List.of(
                "SELECT "
                    + names
                    + " FROM __former WHERE "
                    + END
                    + " IS NULL AND "
                    + since(EntityHistory.AT, start)));
    own.ifPresent(
        seed ->
            selects.add(
                "SELECT %s FROM %s AS own WHERE NOT EXISTS (SELECT 1 FROM __former WHERE %s AND %s)"
                    .formatted(
                        names,
                        seed,
                        sameKey(history, "__former", "own"),
                        since(
                            "coalesce(__former." + END + ", __former." + EntityHistory.AT + ")",
                            start))));
    return Sql.subquery(Sql.unionAll(selects));
  }

  /**
   * The whole log: the versions open at the range's start, the table's changes from there on, and
   * the feed's.
   */
  String log(EntityHistory history, String fed, Optional<String> own, Optional<String> start) {
    List<String> selects = new ArrayList<>();
    selects.add(
        events(history, EntityHistory.AT, "FALSE", "__former")
            + Sql.where(since(EntityHistory.AT, start)));
    selects.add(
        events(history, END, "TRUE", "__former")
            + Sql.where(
                "coalesce(__next <> "
                    + END
                    + ", "
                    + END
                    + " IS NOT NULL) AND "
                    + since(END, start)));
    selects.add(
        events(history, EntityHistory.AT, EntityHistory.DELETED, fed)
            + Sql.where("NOT " + EntityHistory.SEED));
    own.ifPresent(
        seed -> selects.add(events(history, EntityHistory.AT, "FALSE", seed + " AS own")));
    return Sql.unionAll(selects);
  }

  private String events(EntityHistory history, String time, String isDeleted, String relation) {
    List<String> items = new ArrayList<>(columns(history).stream().map(Column::sql).toList());
    items.add(context.dialect().cast(time, history.timeType()) + " AS " + EntityHistory.AT);
    items.add(isDeleted + " AS " + EntityHistory.DELETED);
    return Sql.select(items, relation);
  }

  private static String since(String time, Optional<String> start) {
    return start.map(bound -> time + " >= " + bound).orElse("TRUE");
  }

  private static List<Column> columns(EntityHistory history) {
    return Stream.concat(history.keys().stream(), history.values().stream()).toList();
  }

  private static String sameKey(EntityHistory history, String left, String right) {
    return history.keys().stream()
        .map(key -> left + "." + key.sql() + " = " + right + "." + key.sql())
        .collect(joining(" AND "));
  }
}
