package dev.grainline.run.internal.test;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.check.Auditor;
import dev.grainline.check.Check;
import dev.grainline.check.Finding;
import dev.grainline.check.Subject;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.StateJson;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Node;
import dev.grainline.project.Definitions;
import dev.grainline.run.Bench;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Applies tests to what is published, and words their results for the ledger. */
public final class Audits {
  private static final int MOST_GAPS = 1000;

  private Audits() {}

  /** A hash that changes when the meaning of one of the node's tests does. */
  public static String fingerprint(Node node) {
    return Definitions.tests(node);
  }

  /** Tests some of the published partitions; what has no partitions is tested whole. */
  public static List<Finding> published(
      Bench bench, Node node, NodeState state, List<Check> declared, IntervalSet times) {
    List<Check> checks = bench.applicable(node, declared);
    if (checks.isEmpty()) {
      return List.of();
    }
    Context context = bench.context();
    if (node.calendar().isEmpty()) {
      String whole = context.whole(node);
      // Tests of single rows need to see only the times that changed.
      boolean isCut =
          node.timing().isTimed()
              && checks.stream().allMatch(Check::isRowLevel)
              && !times.overlaps(IntervalSet.UNDATED);
      String rows = isCut ? context.cut(node, new Interval(times.start(), times.end())) : whole;
      return Auditor.audit(bench.session(), RowsUnderTest.unpartitioned(bench, node, rows), checks);
    }
    String table = state.published().orElseThrow().storage().sql();
    List<Column> columns = bench.describe("SELECT * FROM " + table);
    List<Finding> findings = new ArrayList<>();
    for (Interval range : times.intervals()) {
      Subject subject = RowsUnderTest.published(node, context, state, columns, range);
      findings.addAll(Auditor.audit(bench.session(), subject, checks));
    }
    return findings;
  }

  /** The hours, or days, in which a timed source has rows that fail these row-level tests. */
  public static IntervalSet failingTimes(Bench bench, Node source, List<Check> checks) {
    Context context = bench.context();
    Subject subject = RowsUnderTest.unpartitioned(bench, source, context.whole(source));
    Column time = context.timeColumn(source);
    int hours = time.type() == SqlType.Simple.DATE ? 24 : 1;
    String clock =
        bench
            .dialect()
            .cast(context.time().wallClock(time.sql(), time.type()), SqlType.Simple.TIMESTAMP);
    String select =
        "SELECT DISTINCT %s FROM %s AS failing"
            .formatted(
                bench.dialect().truncate(PartitionSize.HOUR, clock),
                Sql.subquery(Auditor.failingRows(bench.dialect(), subject, checks)));
    IntervalSet times =
        IntervalSet.of(
            bench.session().query(select).stream()
                .map(
                    row ->
                        row.isNull(0)
                            ? Interval.ALL
                            : new Interval(
                                Interval.clamp(row.time(0)),
                                Interval.clamp(row.time(0).plusHours(hours))))
                .toList());
    if (times.isEmpty()) {
      return IntervalSet.ALL;
    }
    return times.intervals().size() > MOST_GAPS
        ? IntervalSet.of(new Interval(times.start(), times.end()))
        : times;
  }

  static IntervalSet earlier(NodeState state, Interval range) {
    return state.built().minus(state.expired()).intersect(Interval.until(range.start()));
  }

  /** The results of a node's tests, as {@link #published} gave them for some times. */
  public static List<Entry> entry(
      Bench bench, Node node, IntervalSet times, List<Finding> findings) {
    if (node.calendar().isPresent()) {
      return entry(node, node.checks(), times, findings);
    }
    if (!node.timing().isTimed() || !node.checks().stream().allMatch(Check::isRowLevel)) {
      return entry(node, node.checks(), IntervalSet.ALL, findings);
    }
    // Later tests see only the times that change, so a warning must say which times it is about.
    IntervalSet tested =
        times.overlaps(IntervalSet.UNDATED)
            ? IntervalSet.ALL
            : IntervalSet.of(new Interval(times.start(), times.end()));
    return entry(
        node,
        node.checks(),
        tested,
        findings,
        own ->
            own.get(0).blocks()
                ? tested
                : failingTimes(bench, node, List.of(own.get(0).check())).intersect(tested));
  }

  /**
   * The results of some tests in some partitions, with no row data; nothing if there were no tests.
   */
  public static List<Entry> entry(
      Node node, List<Check> checks, IntervalSet times, List<Finding> findings) {
    return entry(
        node,
        checks,
        node.calendar().isPresent() ? times : IntervalSet.ALL,
        findings,
        Audits::partitions);
  }

  /** The partitions that some findings are about. */
  public static IntervalSet partitions(List<Finding> findings) {
    return IntervalSet.of(findings.stream().map(Finding::partition).toList());
  }

  private static List<Entry> entry(
      Node node,
      List<Check> checks,
      IntervalSet tested,
      List<Finding> findings,
      Function<List<Finding>, IntervalSet> failing) {
    JsonArray tests = new JsonArray();
    for (Check check : checks) {
      List<Finding> own =
          findings.stream().filter(finding -> finding.check().equals(check)).toList();
      JsonObject result = new JsonObject();
      result.addProperty("name", check.name());
      result.addProperty(
          "status",
          own.isEmpty() ? "passed" : own.stream().anyMatch(Finding::blocks) ? "failed" : "warned");
      if (!own.isEmpty()) {
        result.addProperty("summary", summary(node, own));
        result.add("ranges", StateJson.write(failing.apply(own)));
      }
      tests.add(result);
    }
    JsonObject body = new JsonObject();
    body.add("tests", tests);
    body.add("ranges", StateJson.write(tested));
    return checks.isEmpty() ? List.of() : List.of(new Entry(Entry.TESTS, node.ref(), body));
  }

  public static String summary(Node node, List<Finding> findings) {
    IntervalSet partitions = partitions(findings);
    return findings.get(0).summary()
        + node.calendar().map(calendar -> " (" + calendar.describe(partitions) + ")").orElse("");
  }
}
