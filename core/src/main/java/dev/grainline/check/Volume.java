package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * {@code volume: {max_change: 50%, trailing: 7}}: a partition's row count, against the average of
 * the trailing partitions. Only those that are published, or are about to be, count, so that a
 * range gives the verdicts that daily runs give.
 */
record Volume(
    TestScope focus, Optional<BigDecimal> maxDrop, Optional<BigDecimal> maxRise, int trailing)
    implements QueryRule {
  private static final int MOST_TRAILING = 10_000;
  private static final Key<BigDecimal> MAX_CHANGE =
      Key.of(
          "max_change",
          MeasureBounds.SHARE,
          "How far the count may be from the average, either way.");
  private static final Key<BigDecimal> MAX_DROP =
      Key.of("max_drop", MeasureBounds.SHARE, "How far below it may be; by default, max_change.");
  private static final Key<BigDecimal> MAX_RISE =
      Key.of("max_rise", MeasureBounds.SHARE, "How far above it may be; by default, max_change.");
  private static final Key<Long> TRAILING =
      Key.of("trailing", Shapes.COUNT, "How many partitions before it are averaged.").orElse(7L);

  static final TestKind<Settings> KIND =
      TestKind.of(
          "volume",
          Shapes.shortFor(
              MAX_CHANGE, Section.of("a volume test", MAX_CHANGE, MAX_DROP, MAX_RISE, TRAILING)),
          "A partition's row count is near the average of the partitions before it.",
          Volume::read);

  private static Optional<Rule> read(Settings options, TestKind.Draft draft) {
    Optional<BigDecimal> drop = options.find(MAX_DROP).or(() -> options.find(MAX_CHANGE));
    Optional<BigDecimal> rise = options.find(MAX_RISE).or(() -> options.find(MAX_CHANGE));
    long trailing = options.get(TRAILING);
    if (drop.isEmpty() && rise.isEmpty()) {
      return draft.refuse("this test has no limit", "give it max_change, max_drop or max_rise");
    }
    if (trailing < 1 || trailing > MOST_TRAILING) {
      return draft.refuse("trailing is out of range", "use from 1 to 10,000 partitions");
    }
    return Optional.of(
        new Volume(
            draft.focus(),
            drop.map(BigDecimal::stripTrailingZeros),
            rise.map(BigDecimal::stripTrailingZeros),
            (int) trailing));
  }

  @Override
  public String definition() {
    return focus.define("volume", maxDrop, maxRise, trailing);
  }

  @Override
  public List<Template> templates() {
    return focus.templates();
  }

  @Override
  public Span lookback(PartitionSize size) {
    return Span.of(trailing, size);
  }

  @Override
  public List<Failure> judge(TestExecution trial) {
    Subject subject = trial.subject();
    Calendar calendar =
        subject
            .calendar()
            .orElseThrow(() -> trial.refuse("needs partitions to compare", "use row_count"));
    Interval range = subject.range();
    IntervalSet earlier =
        subject
            .earlier()
            .intersect(new Interval(calendar.plus(range.start(), -trailing), range.start()));
    Interval span = new Interval(earlier.isEmpty() ? range.start() : earlier.start(), range.end());
    Map<Interval, Long> counts = new HashMap<>();
    String select =
        Sql.select(
                List.of(Subject.PARTITION, "count(*)"), TestExecution.from(subject.contents(span)))
            + Sql.where(focus.condition(trial))
            + Sql.groupByFirst(1);
    trial.query(select).forEach(row -> counts.put(trial.partition(row, 0), row.number(1)));

    List<Failure> failures = new ArrayList<>();
    Deque<OptionalLong> before = new ArrayDeque<>();
    for (Interval partition : calendar.partitions(span)) {
      long rows = counts.getOrDefault(partition, 0L);
      boolean isPublished = earlier.covers(IntervalSet.of(partition));
      if (range.contains(partition.start())) {
        long[] usual = before.stream().flatMapToLong(OptionalLong::stream).toArray();
        Optional<String> complaint = complaint(rows, usual, trial.isOpen(partition));
        complaint.ifPresent(words -> failures.add(Failure.of(partition, rows, words)));
        isPublished =
            !trial.held().overlaps(IntervalSet.of(partition))
                && (complaint.isEmpty() || !trial.check().severity().blocks());
      }
      before.addLast(isPublished ? OptionalLong.of(rows) : OptionalLong.empty());
      if (before.size() > trailing) {
        before.removeFirst();
      }
    }
    return failures;
  }

  private Optional<String> complaint(long rows, long[] usual, boolean isOpen) {
    long total = LongStream.of(usual).sum();
    long excess = rows * usual.length - total;
    if (total == 0 || (isOpen && excess < 0)) {
      return Optional.empty();
    }
    return (excess < 0 ? maxDrop : maxRise)
        .filter(
            limit ->
                BigDecimal.valueOf(Math.abs(excess))
                        .compareTo(limit.multiply(BigDecimal.valueOf(total)))
                    > 0)
        .map(
            limit ->
                String.format(
                    Locale.ROOT,
                    "%s, %s %s the average of %,.1f in the %s before; the limit is %s",
                    Failure.rows(rows),
                    MeasureBounds.percent((double) Math.abs(excess) / total),
                    excess < 0 ? "below" : "above",
                    (double) total / usual.length,
                    Failure.counted(usual.length, "partition"),
                    MeasureBounds.percent(limit.doubleValue())));
  }
}
