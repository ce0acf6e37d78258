package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.spi.Sink;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes an erased entity out of the changes that are queued, and has its deletions hold the key
 * alone.
 */
public final class ErasedChanges {
  /** The operation of a stored deletion that has lost all but its key. */
  static final String KEY_ALONE = "k";

  private ErasedChanges() {}

  /** Whether a table is one that an erasure leaves to this class. */
  public static boolean keeps(Project project, TableName table, Optional<Ref> owner) {
    return ExportedModel.isExportTable(table) && owner.filter(project::has).isPresent();
  }

  /** Says where changes have been sent, which no erasure can reach. */
  public static List<String> unreached(Warehouse warehouse, Set<Ref> affected) {
    return exported(warehouse, affected)
        .flatMap(
            model ->
                model.targets().stream()
                    .map(
                        target ->
                            "%s, to which %s is exported: what was delivered stays as it is; subscribers are sent deletions"
                                .formatted(
                                    (target
                                                .connection()
                                                .filter(
                                                    connection -> connection.type() instanceof Sink)
                                                .isPresent()
                                            ? "the topic "
                                            : "the files in ")
                                        + target.address(),
                                    model.model().name())))
        .toList();
  }

  /**
   * To be called before any row goes.
   *
   * @param keyColumns gives the columns of a model that hold the entity's key
   */
  public static void begin(
      Warehouse warehouse,
      Bench bench,
      Set<Ref> affected,
      HashedKeys keys,
      Function<Ref, Set<String>> keyColumns) {
    List<ModelNode> models = exported(warehouse, affected).map(ExportedModel::model).toList();
    // What was owed from before is queued first, so that it is cleared with the rest.
    models.forEach(model -> Exports.capture(warehouse, bench, List.of(model)));
    exported(warehouse, affected)
        .forEach(
            model ->
                model
                    .stored()
                    .ifPresent(
                        outbox -> {
                          bench.record(
                              List.of(),
                              List.of(
                                  model.note(outbox.erasing(true)),
                                  Owed.note(model.identity(), IntervalSet.ALL)));
                          outbox
                              .parts()
                              .forEach(
                                  part ->
                                      clear(
                                          bench.session(),
                                          model.table(part.slot()),
                                          part,
                                          keys,
                                          keyColumns.apply(model.model().ref())));
                        }));
  }

  /** To be called when the rows have gone, before anything is restated. */
  public static void deleted(Warehouse warehouse, Bench bench, Set<Ref> affected) {
    bench.record(
        List.of(),
        exported(warehouse, affected)
            .map(model -> Owed.note(model.identity(), IntervalSet.ALL))
            .toList());
  }

  /** To be called when everything has been restated. */
  public static void end(Warehouse warehouse, Bench bench, Set<Ref> affected) {
    exported(warehouse, affected)
        .forEach(
            model -> {
              Exports.capture(warehouse, bench, List.of(model.model()));
              model
                  .stored()
                  .ifPresent(
                      outbox -> {
                        outbox.parts().stream()
                            .filter(Part::isErasure)
                            .forEach(
                                part -> blank(bench.session(), model.table(part.slot()), part));
                        bench.record(List.of(), List.of(model.note(outbox.erasing(false))));
                      });
            });
  }

  /**
   * A row that the subscriber may have had before must still go, so an update becomes a deletion.
   */
  private static void clear(
      Session session, TableName changes, Part part, HashedKeys keys, Set<String> names) {
    ChangeSql sql = Delivery.sql(session, changes, part);
    String isOld = holds(session, sql.before(), "b", keys, names);
    String isNew = holds(session, sql.after(), "a", keys, names);
    session.execute("DELETE FROM " + changes.sql() + Sql.where("op = 'c' AND " + isNew));
    if (!sql.before().isEmpty()) {
      rewrite(session, changes, sql, "(%s OR %s)".formatted(isOld, isNew), isNew);
    }
  }

  private static void blank(Session session, TableName changes, Part part) {
    ChangeSql sql = Delivery.sql(session, changes, part);
    if (!sql.before().isEmpty()) {
      rewrite(session, changes, sql, "op = 'd'", "FALSE");
    }
  }

  /**
   * Blanks what rows held before, but for the key; and where they are to go, what they hold after.
   */
  private static void rewrite(
      Session session, TableName changes, ChangeSql sql, String isBlanked, String goes) {
    List<Column> columns = sql.columns();
    List<String> items =
        new ArrayList<>(
            List.of(
                "CASE WHEN %s OR (%s AND op = 'd') THEN '%s' ELSE op END"
                    .formatted(goes, isBlanked, KEY_ALONE)));
    for (int i = 1; i < columns.size(); i++) {
      boolean isBefore = i <= sql.before().size();
      boolean isKey = isBefore && sql.beforeKey().contains(sql.before().get(i - 1).name());
      items.add(
          isKey
              ? columns.get(i).sql()
              : "CASE WHEN NOT (%s) THEN %s END"
                  .formatted(isBefore ? isBlanked : goes, columns.get(i).sql()));
    }
    try (Publication publication = session.begin()) {
      publication.stage(
          new Write(
              changes,
              columns,
              Layout.PLAIN,
              new Write.Whole(),
              List.of(Sql.select(items, changes.sql()))));
      publication.publish();
      publication.commit();
    }
  }

  private static String holds(
      Session session, List<Column> columns, String prefix, HashedKeys keys, Set<String> names) {
    return Stream.concat(
            Stream.of("FALSE"),
            IntStream.range(0, columns.size())
                .boxed()
                .filter(
                    i -> columns.get(i).isAmong(names) && HashedKeys.fits(columns.get(i).type()))
                .flatMap(
                    i -> keys.areInListed(prefix + i, columns.get(i).type(), session).stream()))
        .collect(joining(" OR ", "(", ")"));
  }

  private static Stream<ExportedModel> exported(Warehouse warehouse, Set<Ref> affected) {
    return warehouse.project().models().stream()
        .filter(model -> affected.contains(model.ref()))
        .map(model -> new ExportedModel(warehouse, model))
        .filter(model -> !model.targets().isEmpty());
  }
}
