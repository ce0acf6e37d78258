package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.model.Reference;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.List;

/**
 * A rule that may be broken a number of times in a partition. Nothing can be concluded from its
 * passing, so it is no rule of its own kind.
 *
 * @param warnAbove the greatest count that passes
 * @param failAbove the greatest count that at most warns
 */
record Tolerant(Rule rule, long warnAbove, long failAbove) implements QueryRule {
  static final Key<Long> WARN_ABOVE =
      Key.of(
          "warn_above",
          Shapes.COUNT,
          "The test passes with up to this many wrong rows or values in a partition.");
  static final Key<Long> FAIL_ABOVE =
      Key.of("fail_above", Shapes.COUNT, "The test only warns of up to this many.");

  /** The rule with the thresholds of its entry, if that has any. */
  static Rule of(Rule rule, Settings entry, Diagnostics diagnostics) {
    if (!entry.has(WARN_ABOVE) && !entry.has(FAIL_ABOVE)) {
      return rule;
    }
    Location at = entry.at(entry.has(FAIL_ABOVE) ? FAIL_ABOVE : WARN_ABOVE);
    long warnAbove = entry.find(WARN_ABOVE).orElse(0L);
    long failAbove = entry.find(FAIL_ABOVE).orElse(Long.MAX_VALUE);
    if (!(rule instanceof RowRule || rule instanceof Unique || rule instanceof SqlTest)) {
      diagnostics.error(
          at,
          "this test counts no wrong rows, so it has no thresholds",
          "use the test's own limits");
    } else if (entry.get(TestShape.SEVERITY) == Severity.QUARANTINE) {
      diagnostics.error(
          at, "a test that quarantines has no thresholds", "remove them, or the severity");
    } else if (warnAbove > failAbove) {
      diagnostics.error(at, "fail_above is less than warn_above", "swap them");
    }
    return new Tolerant(rule, warnAbove, failAbove);
  }

  /** A rule without its thresholds. */
  static Rule bare(Rule rule) {
    return rule instanceof Tolerant tolerant ? tolerant.rule : rule;
  }

  /** Whether a test that is broken so many times holds a partition back. */
  static boolean blocks(Check check, long count) {
    return check.severity().blocks()
        && !(check.rule() instanceof Tolerant tolerant && count <= tolerant.failAbove);
  }

  @Override
  public String definition() {
    return rule.definition() + " above " + warnAbove + " " + failAbove;
  }

  @Override
  public List<String> columns() {
    return rule.columns();
  }

  @Override
  public List<Template> templates() {
    return rule.templates();
  }

  @Override
  public List<Reference> references() {
    return rule.references();
  }

  @Override
  public Span lookback(PartitionSize size) {
    return rule.lookback(size);
  }

  @Override
  public List<Failure> judge(TestExecution trial) {
    Check own = trial.check();
    TestExecution inner =
        new TestExecution(
            trial.connection(),
            trial.dialect(),
            trial.subject(),
            new Check(own.name(), own.severity(), own.at(), own.column(), rule),
            trial.held());
    List<Failure> all =
        rule instanceof QueryRule query
            ? query.judge(inner)
            : MeasuredRuleScan.judge(trial.subject().rows(), List.of(inner)).get(0);
    return all.stream().filter(failure -> failure.count() > warnAbove).toList();
  }
}
