package dev.grainline.check;

import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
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
                Subject.PARTITION,
                "lead(%1$s) OVER (PARTITION BY %2$s ORDER BY %1$s) AS __next"
                    .formatted(Subject.PARTITION, Sql.quoteAll(subject.grain()))),
            alive(trial, span));
    String select =
        Sql.select(
                List.of(Subject.PARTITION, "__next", "count(*)"),
                Sql.subquery(successors) + " AS lives")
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
                .shownBy(() -> keys(trial, before) + "\nEXCEPT\n" + keys(trial, partition)));
      }
    }
    return failures;
  }

  private String keys(TestExecution trial, Interval partition) {
    return "SELECT " + Sql.quoteAll(trial.subject().grain()) + " FROM " + alive(trial, partition);
  }

  /** What follows FROM, for the entities in focus that are alive in each partition of a span. */
  private String alive(TestExecution trial, Interval span) {
    return TestExecution.from(trial.subject().alive(span).orElseThrow(() -> notAHistory(trial)))
        + Sql.where(focus.condition(trial));
  }

  private static GrainlineException notAHistory(TestExecution trial) {
    return trial.refuse("needs an entity history", "use volume or row_count");
  }
}
