package dev.grainline.additivity;

import static java.util.stream.Collectors.joining;

import dev.grainline.check.Rule;
import dev.grainline.check.Subject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.With;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Tests a claim. Of an entity's values in a window, the one that is published counts, or else the
 * earliest; a partition that has another fails. So a range fails where daily runs would.
 */
record SingleValued(Claim claim, Optional<String> time, boolean isOfInput, ZoneId zone, Location at)
    implements Rule.Query {
  private static final String PARTITION = Subject.PARTITION;

  @Override
  public String definition() {
    return "single " + ColumnSets.of(claim.entity() + " " + claim.dimension()) + " " + claim.stay();
  }

  @Override
  public String complaint(long count) {
    return String.format(
        Locale.ROOT,
        "%,d %s of %s %s more than one %s%s, against the claim \"%5$s: %s\"",
        count,
        count == 1 ? "value" : "values",
        claim.entity(),
        count == 1 ? "has" : "have",
        claim.dimension(),
        claim.stay() == Stay.ALWAYS ? "" : " in one " + claim.stay(),
        claim.stay());
  }

  @Override
  public String offenders(Subject subject, Dialect dialect) {
    TimeSql sql = new TimeSql(dialect, zone);
    Optional<Column> partition =
        subject.calendar().map(each -> new Column(PARTITION, TimeSql.dsColumn(each.size()).type()));
    IntervalSet judged = IntervalSet.of(subject.range()).union(neighbours(subject));
    Interval span = new Interval(judged.start(), judged.end());
    Subject.Relation rows =
        isOfInput
            ? subject.input(span).orElseThrow()
            : new Subject.Relation(subject.contents(span), subject.columns());
    Column entity = column(rows, claim.entity());
    Column dimension = column(rows, claim.dimension());
    String window =
        claim
            .stay()
            .size()
            .map(
                size -> {
                  Column placing =
                      time.flatMap(name -> Column.find(rows.columns(), name))
                          .or(() -> partition)
                          .orElseGet(() -> column(rows, time.orElseThrow()));
                  return sql.partitionOf(placing.sql(), placing.type(), size, span);
                })
            .orElse("0");
    List<String> conditions =
        new ArrayList<>(List.of(dialect.isPresent(entity.sql(), entity.type())));
    partition.ifPresent(
        column ->
            conditions.add(
                judged.intervals().stream()
                    .map(each -> sql.within(column, each))
                    .collect(joining(" OR ", "(", ")"))));
    if (isOfVersions(subject) && claim.stay() != Stay.ALWAYS) {
      conditions.add("is_current");
    }
    String isNew = partition.map(column -> sql.within(column, subject.range())).orElse("TRUE");
    String beginning =
        partition.map(column -> sql.boundary(Interval.BEGINNING, column.type())).orElse("0");
    List<String> items =
        List.of(
            PARTITION,
            dialect.text(entity.sql(), entity.type()) + " AS entity",
            window + " AS period",
            dialect.text(dimension.sql(), dimension.type()) + " AS held");
    return new With()
        .step(
            "__held",
            Sql.select(items, rows.sql() + " AS tested")
                + Sql.where(Sql.and(conditions))
                + Sql.groupByFirst(items.size()))
        .step(
            "__counted",
            "SELECT *, count(*) OVER (PARTITION BY entity, period, %s) > 1 AS is_torn\nFROM __held"
                .formatted(PARTITION))
        .step(
            "__judged",
            """
            SELECT *, first_value(held) OVER (
              PARTITION BY entity, period
              ORDER BY CASE WHEN NOT (%s) THEN %s WHEN NOT is_torn THEN %s END NULLS LAST, held
            ) AS usual
            FROM __counted"""
                .formatted(isNew, beginning, PARTITION))
        .then(
            """
            SELECT %s, entity AS %s, %s AS %s
            FROM __judged
            WHERE %s AND (is_torn OR held IS DISTINCT FROM usual)
            GROUP BY 1, 2"""
                .formatted(
                    PARTITION,
                    entity.sql(),
                    dialect.sortedSet(
                        dialect.concat(
                            "array_agg(coalesce(held, 'NULL'))",
                            "array_agg(coalesce(usual, 'NULL'))")),
                    dimension.sql(),
                    isNew));
  }

  /** The published partitions that share a window with the range. */
  private IntervalSet neighbours(Subject subject) {
    if (subject.calendar().isEmpty() || (isOfVersions(subject) && claim.stay() == Stay.ALWAYS)) {
      return IntervalSet.EMPTY;
    }
    Interval windows =
        claim
            .stay()
            .size()
            .map(size -> new Calendar(size, zone).cover(subject.range()))
            .orElse(Interval.ALL);
    Calendar calendar = subject.calendar().orElseThrow();
    return calendar.within(subject.settled().intersect(calendar.cover(windows)));
  }

  /** Whether each partition holds all earlier versions too. */
  private boolean isOfVersions(Subject subject) {
    return subject.alive(subject.range()).isPresent()
        && Column.find(subject.columns(), "valid_to").isPresent();
  }

  private Column column(Subject.Relation rows, String name) {
    return Column.find(rows.columns(), name)
        .orElseThrow(
            () ->
                GrainlineException.failed(
                    at,
                    "additivity names the column \"" + name + "\", which does not exist",
                    Suggestions.fix(
                        name,
                        Column.names(rows.columns()).stream()
                            .filter(each -> !each.startsWith("__"))
                            .toList())));
  }
}
