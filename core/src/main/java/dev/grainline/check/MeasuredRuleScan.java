package dev.grainline.check;

import dev.grainline.engine.Row;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Judges many measured rules with one pass over the rows. */
final class MeasuredRuleScan {
  private MeasuredRuleScan() {}

  /** The failures of each trial, in the trials' order. Their rules are all {@link MeasuredRule}. */
  static List<List<Failure>> judge(String relation, List<TestExecution> trials) {
    List<String> values = new ArrayList<>(List.of(Subject.PARTITION));
    List<String> totals = new ArrayList<>(List.of(Subject.PARTITION));
    List<Integer> bounds = new ArrayList<>(List.of(totals.size()));
    for (TestExecution trial : trials) {
      MeasuredRule rule = (MeasuredRule) trial.check().rule();
      for (MeasuredRule.Measure measure : rule.measures(trial)) {
        String name = "__test_" + totals.size();
        values.add(rule.focus().guard(trial, measure.of()) + " AS " + name);
        totals.add(measure.function() + "(" + name + ")");
      }
      bounds.add(totals.size());
    }
    TestExecution any = trials.get(0);
    String measured =
        Sql.subquery(Sql.select(values, TestExecution.from(relation))) + " AS measured";
    Map<Interval, Row> results = new HashMap<>();
    for (Row row : any.query(Sql.select(totals, measured) + Sql.groupByFirst(1))) {
      results.put(any.partition(row, 0), row);
    }
    Row empty = new Row(Collections.nCopies(totals.size(), null));
    List<Interval> partitions = any.partitions();
    List<List<Failure>> failures = new ArrayList<>();
    for (int i = 0; i < trials.size(); i++) {
      TestExecution trial = trials.get(i);
      List<Failure> found = new ArrayList<>();
      for (Interval partition : partitions) {
        Row all = results.getOrDefault(partition, empty);
        Row own = new Row(all.values().subList(bounds.get(i), bounds.get(i + 1)));
        ((MeasuredRule) trial.check().rule()).judge(trial, partition, own).ifPresent(found::add);
      }
      failures.add(found);
    }
    return failures;
  }
}
