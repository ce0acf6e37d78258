package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * {@code max_deleted: 10%}, or a count: how many of the entities alive before a partition may be
 * gone at its end. It catches a truncated extract.
 */
record MaxDeleted(TestScope focus, Allowance allowance) implements QueryRule {
  static final TestKind<Allowance> KIND =
      TestKind.of(
          "max_deleted",
          Shapes.scalar(
              "a share, such as 10%, or a number of entities",
              MeasureBounds.SHARE::schema, scalar -> Allowance.parse(scalar.value())),
          "In an entity history, the most entities that one partition may delete.",
          (allowance, draft) -> Optional.of(new MaxDeleted(draft.focus(), allowance)));

  /** A share of the living, or a number of them. */
  record Allowance(BigDecimal amount, boolean isShare) {
    static Optional<Allowance> parse(String text) {
      return text.matches("\\d{1,18}")
          ? Optional.of(new Allowance(new BigDecimal(text), false))
          : MeasureBounds.share(text).map(share -> new Allowance(share.stripTrailingZeros(), true));
    }

    boolean covers(long deleted, long alive) {
      return BigDecimal.valueOf(deleted)
              .compareTo(isShare ? amount.multiply(BigDecimal.valueOf(alive)) : amount)
          <= 0;
    }

    @Override
    public String toString() {
      return isShare ? amount.movePointRight(2).toPlainString() + "%" : amount.toPlainString();
    }
  }

  @Override
  public String definition() {
    return focus.define("max_deleted", allowance);
  }

  @Override
  public List<Template> templates() {
    return focus.templates();
  }

  @Override
  public Span lookback(PartitionSize size) {
    return Span.of(1, size);
  }

  @Override
  public List<Failure> judge(TestExecution trial) {
    Subject subject = trial.subject();
    Interval range = subject.range();
    Calendar calendar = subject.calendar().orElseThrow(() -> notAHistory(trial));
    Interval previous = new Interval(calendar.plus(range.start(), -1), range.start());
    Interval span =
        subject.earlier().covers(IntervalSet.of(previous))
            ? new Interval(previous.start(), range.end())
            : range;
    String successors =
        Sql.select(
            List.of(
                "*",
                "lead(%1$s) OVER (PARTITION BY %2$s ORDER BY %1$s) AS __next"
                    .formatted(Subject.PARTITION, Sql.quoteAll(subject.grain()))),
            TestExecution.from(alive(trial, span)));
    String select =
        Sql.select(
                List.of("__before", "__next", "count(*)"),
                TestExecution.from(
                    inFocus(trial, Sql.subquery(successors), List.of("__next"), span)))
            + Sql.groupByFirst(2);

    Map<Interval, Long> aliveBefore = new HashMap<>();
    Map<Interval, Long> survivors = new HashMap<>();
    for (Row row : trial.query(select)) {
      Interval next = calendar.partitionAt(trial.partition(row, 0).end());
      aliveBefore.merge(next, row.number(2), Long::sum);
      if (!row.isNull(1) && trial.partition(row, 1).equals(next)) {
        survivors.put(next, row.number(2));
      }
    }
    List<Failure> failures = new ArrayList<>();
    for (Interval partition : trial.partitions()) {
      long alive = aliveBefore.getOrDefault(partition, 0L);
      long deleted = alive - survivors.getOrDefault(partition, 0L);
      if (!allowance.covers(deleted, alive)) {
        String words =
            String.format(
                Locale.ROOT,
                "%,d of %s deleted (%s); the limit is %s",
                deleted,
                Failure.counted(alive, "key"),
                MeasureBounds.percent((double) deleted / alive),
                allowance);
        Interval before = calendar.partitionAt(partition.start().minusSeconds(1));
        failures.add(
            Failure.of(partition, deleted, words)
                .shownBy(
                    () ->
                        keys(trial, inFocus(trial, alive(trial, before), List.of(), before))
                            + "\nEXCEPT\n"
                            + keys(trial, alive(trial, partition))));
      }
    }
    return failures;
  }

  private String keys(TestExecution trial, String relation) {
    return Sql.select(List.of(Sql.quoteAll(trial.subject().grain())), TestExecution.from(relation));
  }

  /** The entities that are alive in each partition of a span. */
  private static String alive(TestExecution trial, Interval span) {
    return trial.subject().alive(span).orElseThrow(() -> notAHistory(trial));
  }

  /**
   * Those of the living that are in focus for the partition after theirs, {@code __before}. That is
   * the one that may delete them, and so the one that a filter's {@code ds} means.
   */
  private String inFocus(TestExecution trial, String lives, List<String> carried, Interval span) {
    List<String> items = new ArrayList<>(carried);
    items.add(Sql.quoteAll(trial.subject().grain()));
    items.add("lives." + Subject.PARTITION + " AS __before");
    if (focus.filters().isEmpty()) {
      return Sql.subquery(Sql.select(items, lives + " AS lives"));
    }
    Calendar calendar = trial.subject().calendar().orElseThrow();
    TimeSql time = new TimeSql(trial.dialect(), calendar.zone());
    String steps =
        calendar.partitions(span).stream()
            .map(
                each ->
                    "("
                        + time.ds(each.start(), calendar.size())
                        + ", "
                        + time.ds(each.end(), calendar.size())
                        + ")")
            .collect(joining(", ", "(VALUES ", ") AS steps (__from, __to)"));
    items.add("__to AS " + Subject.PARTITION);
    if (trial.subject().grain().stream().noneMatch(TimeSql.DS::equalsIgnoreCase)) {
      items.add("__to AS " + TimeSql.DS);
    }
    String judged =
        Sql.select(
            items, lives + " AS lives\nJOIN " + steps + " ON __from = lives." + Subject.PARTITION);
    return Sql.subquery(
        "SELECT * FROM "
            + TestExecution.from(Sql.subquery(judged))
            + Sql.where(focus.condition(trial)));
  }

  private static GrainlineException notAHistory(TestExecution trial) {
    return trial.refuse("needs an entity history", "use volume or row_count");
  }
}
