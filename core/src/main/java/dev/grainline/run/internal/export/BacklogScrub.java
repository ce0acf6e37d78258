package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Leaves only the key of each queued row that holds an entity. A row that one change leaves is the
 * row that the next one finds, so the same test takes it out of both, and the rest still follow
 * from each other.
 */
record BacklogScrub(
    Session session, ExportedModel model, HashedKeys keys, ErasedChanges.KeyHolders holders) {
  private static final String NEW_OP = "__op";
  private static final String HELD = "__held";
  private static final String HOLDS = "__holds";

  void run() {
    ExportStore store = model.store();
    List<Part> parts = store.parts();
    if (parts.isEmpty()) {
      return;
    }
    List<ChangeSql> shapes = parts.stream().map(part -> store.sql(session, part)).toList();
    boolean canTell = canTell(shapes);
    for (int i = 0; i < parts.size(); i++) {
      ChangeSql sql = shapes.get(i);
      rewrite(
          parts.get(i),
          sql,
          canTell ? holds(sql.before(), ChangeSql.BEFORE) : "TRUE",
          canTell ? holds(sql.after(), ChangeSql.AFTER) : "TRUE");
    }
  }

  /**
   * Whether each queued row says whose it is. A total does not, and in a row of other columns the
   * key may have had another name.
   */
  private boolean canTell(List<ChangeSql> shapes) {
    List<Column> now =
        model
            .state()
            .published()
            .flatMap(table -> session.columns(table.table()))
            .orElse(List.of());
    return now.stream().anyMatch(column -> column.isAmong(holders.owners()))
        && shapes.stream()
            .flatMap(sql -> Stream.of(sql.before(), sql.after()))
            .filter(shape -> !shape.isNone())
            .allMatch(shape -> Column.names(shape.columns()).equals(Column.names(now)));
  }

  private String holds(RowShape shape, String prefix) {
    List<Column> columns = shape.columns();
    return Stream.concat(
            Stream.of("FALSE"),
            IntStream.range(0, columns.size())
                .boxed()
                .filter(i -> columns.get(i).isAmong(holders.all()))
                .flatMap(i -> holds(prefix + i, columns.get(i).type())))
        .collect(joining(" OR ", "(", ")"));
  }

  private Stream<String> holds(String value, SqlType type) {
    if (type instanceof SqlType.ArrayOf array && HashedKeys.fits(array.element())) {
      Dialect dialect = session.dialect();
      return keys.areInListed("__key", array.element(), session).stream()
          .map(isKey -> dialect.length(dialect.filter(value, "__key", isKey)) + " > 0");
    }
    return HashedKeys.fits(type)
        ? keys.areInListed(value, type, session).stream()
        : Stream.of("TRUE");
  }

  private void rewrite(Part part, ChangeSql sql, String heldBefore, String holdsAfter) {
    TableName changes = model.store().table(part.slot());
    // Any whole table but the first may reach subscribers that have its rows already.
    Op created = part.isSnapshot() && !part.isFirst() ? Op.WITHDRAWN : Op.UNBORN;
    String op =
        Stream.of(
                when(Op.CREATED, HOLDS, created),
                when(Op.UPDATED, HOLDS, Op.WITHDRAWN),
                when(Op.REPLACED, HOLDS, Op.WITHDRAWN),
                when(Op.UPDATED, HELD, Op.REPLACED),
                when(Op.DELETED, HELD, Op.ERASED))
            .collect(joining(" ", "CASE ", " ELSE " + Op.COLUMN + " END AS " + NEW_OP));
    List<String> items = new ArrayList<>(List.of(NEW_OP + " AS " + Op.COLUMN));
    items.addAll(kept(sql.before(), ChangeSql.BEFORE, Op.isAmong(NEW_OP, Op.UPDATED, Op.DELETED)));
    items.addAll(kept(sql.after(), ChangeSql.AFTER, Op.leavesRow(NEW_OP)));
    String tested =
        Sql.select(
            List.of("*", heldBefore + " AS " + HELD, holdsAfter + " AS " + HOLDS), changes.sql());
    String judged =
        Sql.subquery(Sql.select(List.of("*", op), Sql.subquery(tested) + " AS tested"))
            + " AS judged";
    try (Publication publication = session.begin()) {
      publication.stage(
          new Write(
              changes,
              sql.columns(),
              Layout.PLAIN,
              new Write.Whole(),
              List.of(Sql.select(items, judged))));
      publication.publish();
      publication.commit();
    }
  }

  private static String when(Op op, String condition, Op becomes) {
    return "WHEN %s AND %s THEN %s".formatted(Op.isAmong(Op.COLUMN, op), condition, becomes.sql());
  }

  /** A row's key, and its other columns where a condition holds. */
  private static List<String> kept(RowShape shape, String prefix, String condition) {
    return IntStream.range(0, shape.columns().size())
        .mapToObj(
            i ->
                shape.key().contains(shape.columns().get(i).name())
                    ? prefix + i
                    : "CASE WHEN %s THEN %s END AS %2$s".formatted(condition, prefix + i))
        .toList();
  }
}
