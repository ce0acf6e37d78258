package dev.grainline.duckdb;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Describes and reads queries, around what DuckDB's driver gets wrong. */
record DuckDbQueries(Link link) {
  /** Statements that give rows and cannot be subqueries. */
  private static final Set<String> UNWRAPPABLE =
      Set.of("call", "pragma", "execute", "insert", "update", "delete", "merge");

  /** The driver has no value for 24:00:00, nor for infinity in these. */
  private static final Set<String> UNREADABLE =
      Set.of(
          "time", "time_ns", "time with time zone", "timestamp_s", "timestamp_ms", "timestamp_ns");

  /**
   * A prepared statement would tell neither an enum's values nor the columns of a PIVOT that finds
   * them in the rows. It would also be optimized, which takes long over a chain of views.
   */
  List<Column> describe(String select) {
    try {
      return link.query("DESCRIBE " + SqlText.withoutTerminator(select)).stream()
          .map(row -> DuckDbTypes.column(row.text(0), row.text(1)))
          .toList();
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.STATEMENT) {
        link.describe(select); // For the error in the query's own words.
      }
      throw e;
    }
  }

  /**
   * A query with values that the driver would refuse or change is wrapped, to give them as text.
   */
  void stream(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    stream(select, column -> false, true, header, rows);
  }

  /** The same, with less planning: it is run before its columns are known, and again if need be. */
  void streamSmall(String select, Consumer<Row> rows) {
    stream(select, column -> false, false, columns -> {}, rows);
  }

  /**
   * The same, but text comes as its bytes, which the driver hands over in a quarter of the time.
   */
  void streamLarge(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    boolean mayWrap = isPlainQuery(select);
    stream(select, column -> mayWrap && column.stored() == Simple.VARCHAR, true, header, rows);
  }

  private void stream(
      String select,
      Predicate<Column> isEncoded,
      boolean isPrepared,
      Consumer<List<Column>> header,
      Consumer<Row> rows) {
    List<Column> columns = new ArrayList<>();
    boolean isRead =
        link.streamIf(
            select,
            found -> {
              columns.clear();
              columns.addAll(found);
              return found.stream()
                      .allMatch(column -> isReadable(column) && !isEncoded.test(column))
                  || UNWRAPPABLE.contains(Lexer.tokens(select, Grammar.DUCKDB).get(0).key());
            },
            isPrepared,
            header,
            rows);
    if (isRead) {
      return;
    }
    List<String> items = new ArrayList<>();
    for (Column column : columns) {
      String value = "#" + (items.size() + 1);
      String cast = DuckDbDialect.INSTANCE.cast(value, readable(column));
      items.add(
          isEncoded.test(column) ? "encode(" + cast + ")" : isReadable(column) ? value : cast);
    }
    link.stream(Sql.select(items, subquery(select)), read -> List.copyOf(columns), header, rows);
  }

  /** Whether it is surely one query, whose columns are known before it runs. */
  private static boolean isPlainQuery(String select) {
    List<String> words =
        Lexer.tokens(SqlText.withoutTerminator(select), Grammar.DUCKDB).stream()
            .map(Token::key)
            .toList();
    return !words.isEmpty()
        && List.of("select", "with", "from").contains(words.get(0))
        && words.stream()
            .noneMatch(
                word -> UNWRAPPABLE.contains(word) || word.equals(";") || word.startsWith("pivot"));
  }

  private static String subquery(String select) {
    return Sql.subquery(SqlText.withoutTerminator(select));
  }

  private static boolean isReadable(Column column) {
    return readable(column).equals(DuckDbTypes.unsized(column.stored()));
  }

  /** Inside arrays, maps and rows, the driver also passes timestamps through the JVM's zone. */
  private static SqlType readable(Column column) {
    boolean isNested = Wire.isNested(column.type());
    return Wire.mapLeaves(
        DuckDbTypes.unsized(column.stored()),
        leaf ->
            UNREADABLE.contains(leaf.toString()) || (isNested && leaf == Simple.TIMESTAMP)
                ? Simple.VARCHAR
                : leaf);
  }
}
