package dev.grainline.ingest.internal.file;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ingest.internal.table.BatchWriter;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The table that holds a file source's rows. Quarantined rows are in it too, with their reason, so
 * that one atomic write replaces all that a file gave.
 */
public record ImportTable(TableName name, TableName rejects) {
  public static final Column FILE = new Column("__file", Simple.BIGINT);
  static final Column REASON = new Column("__reason", Simple.VARCHAR);

  /** What is known of a quarantined row; NULL in all others. */
  public static final List<Column> FACTS =
      List.of(
          new Column("__path", Simple.VARCHAR),
          new Column("__line", Simple.BIGINT),
          new Column("__column", Simple.VARCHAR),
          new Column("__value", Simple.VARCHAR),
          REASON,
          new Column("__raw", Simple.VARCHAR));

  private static final List<String> REJECT_NAMES =
      List.of("file", "line", "column", "value", "reason", "raw");

  /** The columns of the table of rejects. */
  public static final List<Column> REJECTS =
      IntStream.range(0, FACTS.size())
          .mapToObj(i -> FACTS.get(i).named(REJECT_NAMES.get(i)))
          .toList();

  static final String IS_GOOD = REASON.sql() + " IS NULL";
  public static final String IS_REJECTED = REASON.sql() + " IS NOT NULL";

  public static ImportTable of(Places places, Source source) {
    return of(places, source.ref());
  }

  public static ImportTable of(Places places, Ref source) {
    return new ImportTable(
        places.internal("import", source),
        new TableName(places.schema(), source.name() + "__rejects"));
  }

  /** The source's own columns, followed by the table's. */
  static List<Column> withOwn(List<Column> columns, boolean withFacts) {
    List<Column> all = new ArrayList<>(columns);
    all.add(FILE);
    all.addAll(withFacts ? FACTS : List.of());
    return all;
  }

  static List<Column> withoutOwn(List<Column> stored) {
    return stored.stream()
        .filter(column -> !column.equals(FILE) && !FACTS.contains(column))
        .toList();
  }

  String relation(List<Column> columns, String condition) {
    return Sql.subquery(
        Sql.select(columns.stream().map(Column::sql).toList(), name.sql()) + Sql.where(condition));
  }

  /** Whether the table of rejects exists, and is not a namesake of the user's. */
  public boolean hasRejects(Session session) {
    return session.columns(rejects).map(Column::names).equals(Optional.of(REJECT_NAMES));
  }

  /** Whether that name is free or this source's: a model that is disabled keeps its rejects. */
  boolean mayWriteRejects(Session session) {
    return !session.exists(rejects) || hasRejects(session);
  }

  /** Fills the table of rejects from the import table as it will be. */
  public Write rejectsOf(String table) {
    List<String> items =
        IntStream.range(0, FACTS.size())
            .mapToObj(i -> BatchWriter.named(FACTS.get(i).sql(), REJECTS.get(i)))
            .toList();
    return new Write(
        rejects,
        REJECTS,
        Layout.PLAIN,
        new Write.Whole(),
        List.of(Sql.select(items, table + " AS t") + Sql.where(IS_REJECTED)));
  }
}
