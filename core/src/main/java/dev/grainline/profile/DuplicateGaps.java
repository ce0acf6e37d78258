package dev.grainline.profile;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Span;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts copies by the time since the previous row of their key, as a dedupe window measures it.
 */
final class DuplicateGaps {
  private static final List<Span> WINDOWS =
      Stream.of(
              "0 seconds",
              "1 second",
              "10 seconds",
              "1 minute",
              "5 minutes",
              "15 minutes",
              "1 hour",
              "3 hours",
              "6 hours",
              "12 hours",
              "1 day",
              "2 days",
              "7 days",
              "30 days")
          .map(window -> Span.parse(window).orElseThrow())
          .toList();
  private static final int LONGEST_BAR = 40;
  private static final List<Column> COLUMNS =
      List.of(
          new Column("window", SqlType.Simple.VARCHAR),
          new Column("copies", SqlType.Simple.BIGINT),
          new Column("caught_percent", new SqlType.Decimal(4, 1)),
          new Column("histogram", SqlType.Simple.VARCHAR));

  private DuplicateGaps() {}

  /** A row for each window, through the first that catches every copy. */
  static Table of(Session session, String relation, List<Column> keys, Column time) {
    Dialect dialect = session.dialect();
    String gaps =
        "SELECT %1$s - lag(%1$s) OVER (PARTITION BY %2$s ORDER BY %3$s) AS gap FROM %4$s AS profiled"
            .formatted(
                dialect.epochMicros(time.sql(), time.type()),
                keys.stream()
                    .map(key -> dialect.comparable(key.sql(), key.type()))
                    .collect(joining(", ")),
                time.sql(),
                relation);
    String window =
        IntStream.range(0, WINDOWS.size())
            .mapToObj(i -> "WHEN gap <= " + WINDOWS.get(i).seconds() * 1_000_000 + " THEN " + i)
            .collect(joining(" ", "CASE ", " ELSE " + WINDOWS.size() + " END"));
    long[] copies = new long[WINDOWS.size() + 1];
    session
        .query(
            Sql.select(List.of(window, "count(*)"), Sql.subquery(gaps) + " AS gaps")
                + Sql.where("gap IS NOT NULL")
                + Sql.groupByFirst(1))
        .forEach(row -> copies[(int) row.number(0)] = row.number(1));

    long total = Arrays.stream(copies).sum();
    long most = Arrays.stream(copies).max().orElseThrow();
    List<Row> rows = new ArrayList<>();
    long caught = 0;
    for (int i = 0; caught < total; i++) {
      caught += copies[i];
      rows.add(
          Row.of(
              i < WINDOWS.size() ? WINDOWS.get(i).toString() : "longer",
              copies[i],
              // Rounded down, so that 100 means all.
              BigDecimal.valueOf(caught * 100)
                  .divide(BigDecimal.valueOf(total), 1, RoundingMode.DOWN),
              "#".repeat((int) ((copies[i] * LONGEST_BAR + most - 1) / most))));
    }
    return new Table(COLUMNS, rows);
  }
}
