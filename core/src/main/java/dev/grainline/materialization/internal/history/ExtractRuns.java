package dev.grainline.materialization.internal.history;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Shrinks numbered extracts to the runs in which a key has the same values, with no sort: equal
 * rows are grouped into a bit mask of their extracts, a word's worth at a time. A run may be cut
 * anywhere; two runs of one key overlap only if their values differ.
 */
record ExtractRuns(Dialect dialect, List<Column> keys, List<Column> values) {
  /** The step with the keys, the values, and each run's {@code __extract} and {@code __last}. */
  static final String RUNS = "__runs";

  /** Which word an extract is in, by its first number, and the extract's bit in that word. */
  static final List<Column> PLACE =
      List.of(
          new Column("__word", SqlType.Simple.BIGINT), new Column("__bit", SqlType.Simple.BIGINT));

  private static final int WORD = 63;

  /**
   * Adds the {@link #PLACE} to a query of the extracts, which are numbered in {@code __extract}.
   */
  static String placed(Dialect dialect, String extracts) {
    String place = "__extract % " + WORD;
    return Sql.select(
        List.of(
            "*",
            "__extract - " + place + " AS __word",
            dialect.shiftLeft("1", place) + " AS __bit"),
        Sql.subquery(extracts) + " AS extracts");
  }

  /** Adds the steps, given one that has the keys, the values and the {@link #PLACE}. */
  void add(With with, String entries) {
    with.step("__masks", masks(entries));

    // Nearly every mask is one run. One that has gaps becomes a run for each of its extracts.
    String isSet = dialect.bitAnd(dialect.shiftRight("__mask", "__place"), "1") + " = 1";
    String starts =
        "CASE WHEN __is_run THEN %s ELSE %s END AS __starts"
            .formatted(
                dialect.array(
                    List.of(dialect.bitCount(dialect.bitAnd("__mask", "-__mask") + " - 1"))),
                dialect.filter(dialect.sequence(0, WORD - 1), "__place", isSet));
    String adjacent = dialect.bitCount(dialect.bitAnd("__mask", dialect.shiftRight("__mask", "1")));
    String isRun = adjacent + " = " + dialect.bitCount("__mask") + " - 1 AS __is_run";
    with.step(
        "__starts",
        Sql.select(List.of("*", starts), "(SELECT *, " + isRun + " FROM __masks) AS __masks"));

    List<Column> kept = new ArrayList<>(content());
    kept.add(new Column("__base", SqlType.Simple.BIGINT));
    kept.add(new Column("__mask", SqlType.Simple.BIGINT));
    kept.add(new Column("__is_run", SqlType.Simple.BOOLEAN));
    Column places = new Column("__starts", new SqlType.ArrayOf(SqlType.Simple.BIGINT));
    List<String> items = new ArrayList<>(content().stream().map(Column::sql).toList());
    items.add("__extracted_in AS " + EntityHistory.AT);
    items.add("FALSE AS " + EntityHistory.DELETED);
    items.add("__extract");
    items.add(
        "__extract + CASE WHEN __is_run THEN "
            + dialect.bitCount("__mask")
            + " - 1 ELSE 0 END AS __last");
    with.step(
        RUNS,
        Sql.select(
            items,
            Sql.subquery(dialect.explode("__starts", kept, places, false))
                + " AS __starts\nJOIN __extracts ON __extract = __base + __element"));
  }

  private String masks(String entries) {
    List<String> items = new ArrayList<>();
    List<String> groups = new ArrayList<>();
    for (Column column : content()) {
      String comparable = dialect.comparable(column.sql(), column.type());
      groups.add(comparable);
      items.add(
          comparable.equals(column.sql())
              ? comparable
              : dialect.anyValue(column.sql(), column.type(), "TRUE") + " AS " + column.sql());
    }
    groups.add("__word");
    items.add("__word AS __base");
    items.add(dialect.mergeBits("__bit") + " AS __mask");
    return Sql.select(items, entries) + "\nGROUP BY " + String.join(", ", groups);
  }

  private List<Column> content() {
    return Stream.concat(keys.stream(), values.stream()).toList();
  }
}
