package dev.grainline.ingest.internal.table;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Write;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The one way by which rows from outside enter a table that Grainline keeps: imports, captures and
 * observations. They come in batches, each of which is replaced whole, in one atomic write that
 * also gives the table its new columns.
 *
 * @param stored the table's present columns; none if it is missing, or holds nothing to keep
 * @param columns its columns afterwards
 * @param batch the column that names a row's batch
 * @param renamed gives the new name of a stored column
 */
public record BatchWriter(
    Dialect dialect,
    TableName table,
    List<Column> stored,
    List<Column> columns,
    Optional<String> time,
    Column batch,
    UnaryOperator<String> renamed) {

  /**
   * Stages the rows of queries, which give {@code columns}, in place of the batches with these
   * literals.
   */
  public Publication.Staged stage(
      Publication publication, List<String> batches, List<String> selects) {
    Layout layout = new Layout(time, PartitionSize.MONTH, List.of());
    String replaced =
        batches.isEmpty() ? "FALSE" : batch.sql() + " IN (" + String.join(", ", batches) + ")";
    if (keepsColumns() && !batches.isEmpty()) {
      return publication.stage(
          new Write(
              table, columns, layout, new Write.Slice(batch.name(), replaced, false), selects));
    }
    List<String> all = new ArrayList<>();
    if (!stored.isEmpty()) {
      all.add(Sql.select(values(stored), table.sql()) + Sql.where("NOT (" + replaced + ")"));
    }
    all.addAll(selects);
    return publication.stage(new Write(table, columns, layout, new Write.Whole(), all));
  }

  public boolean keepsColumns() {
    return spelled(dialect, stored).equals(spelled(dialect, columns));
  }

  /** The columns as the engine would store them, in no order. */
  static Set<String> spelled(Dialect dialect, List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                (column.name() + " " + dialect.type(column.stored())).toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /**
   * Select items that give {@code columns} from a relation with the given ones; NULL where it has
   * none.
   */
  public List<String> values(List<Column> given) {
    List<String> items = new ArrayList<>();
    Map<String, List<Column>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Column each : given) {
      String name = renamed.apply(each.name());
      byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(each);
      if (!each.isNamed(name)) {
        byName.computeIfAbsent(each.name(), unused -> new ArrayList<>()).add(each);
      }
    }
    for (Column column : columns) {
      List<String> values =
          byName.getOrDefault(column.name(), List.of()).stream()
              .map(each -> convert(dialect, each, column, "a row kept in " + table))
              .map(each -> dialect.asStored(each, column.stored()))
              .toList();
      String value =
          values.isEmpty()
              ? dialect.cast("NULL", column.stored())
              : values.size() == 1 ? values.get(0) : "coalesce(" + String.join(", ", values) + ")";
      items.add(named(value, column));
    }
    return items;
  }

  public static String named(String value, Column column) {
    return value.equals(column.sql()) ? value : value + " AS " + column.sql();
  }

  /** A column's value in the type of another, without loss. */
  static String convert(Dialect dialect, Column from, Column to, String place) {
    if (dialect.type(from.type()).equals(dialect.type(to.type()))) {
      return from.sql();
    }
    return to.type() == SqlType.Simple.VARCHAR && !(from.type() instanceof SqlType.Native)
        ? dialect.text(from.sql(), from.type())
        : dialect.castExactly(
            from.sql(),
            from.type(),
            to.type(),
            "column " + to.name() + " of " + place + " is no " + to.type() + ": ");
  }

  /**
   * Columns for a history that had some and now meets others: none goes, and none loses a value.
   */
  public static List<Column> merge(Dialect dialect, List<Column> before, List<Column> now) {
    List<Column> merged = new ArrayList<>();
    for (Column old : before) {
      Column met = Column.find(now, old.name()).orElse(old);
      SqlType type = met.type();
      boolean staysWide = old.type().holds(type) || old.type() == SqlType.Simple.VARCHAR;
      boolean staysAsStored = old.isPlain() || old.stored().equals(met.stored());
      if (!staysWide) {
        merged.add(met.named(old.name()));
      } else {
        merged.add(
            staysAsStored ? old : new Column(old.name(), old.type(), dialect.widest(old.stored())));
      }
    }
    now.stream()
        .filter(column -> Column.find(before, column.name()).isEmpty())
        .forEach(merged::add);
    return merged;
  }
}
