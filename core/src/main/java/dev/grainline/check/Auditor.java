package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Applies tests to rows. */
public final class Auditor {
  private static final int MOST_SAMPLED = 10;

  private final Session session;
  private final Subject subject;
  private final Map<Check, List<Failure>> failures = new HashMap<>();
  private IntervalSet held = IntervalSet.EMPTY;

  private Auditor(Session session, Subject subject) {
    this.session = session;
    this.subject = subject;
  }

  /**
   * One finding for each test and partition that fails, in the tests' order. Each partition is
   * judged by itself. Tests that quarantine are applied like the others: they find nothing in rows
   * that {@link Quarantine#kept} gave.
   *
   * @throws GrainlineException naming the test's place, if a test cannot be applied
   */
  public static List<Finding> audit(Session session, Subject subject, List<Check> checks) {
    Auditor auditor = new Auditor(session, subject);
    auditor.judge(checks);
    return auditor.findings(checks);
  }

  /** A SELECT of the subject's rows that fail any of these tests, which are all row-level. */
  public static String failingRows(Dialect dialect, Subject subject, List<Check> checks) {
    String failing =
        checks.stream()
            .map(
                check ->
                    TestExecution.of(Optional.empty(), dialect, subject, check, IntervalSet.EMPTY))
            .map(trial -> "(" + ((RowRule) trial.check().rule()).failing(trial) + ")")
            .collect(joining(" OR "));
    return "SELECT * FROM " + TestExecution.from(subject.rows()) + Sql.where(failing);
  }

  private void judge(List<Check> checks) {
    Map<String, List<TestExecution>> scans = new LinkedHashMap<>();
    for (Check check : checks) {
      TestExecution trial = trial(check);
      if (check.rule() instanceof MeasuredRule) {
        scans.computeIfAbsent(scanned(check), key -> new ArrayList<>()).add(trial);
      }
    }
    scans.forEach(this::scan);
    // Comparisons with earlier partitions come last: they leave out what will not be published.
    checks.stream()
        .filter(check -> !(check.rule() instanceof MeasuredRule))
        .sorted(Comparator.comparing(Check::needsPartitions))
        .forEach(check -> record(check, blaming(List.of(check), () -> probe(trial(check)))));
  }

  /** Only in an entity history may a partition hold more than its new rows. */
  private String scanned(Check check) {
    return check.isRowLevel() || subject.alive(subject.range()).isEmpty()
        ? subject.rows()
        : subject.contents(subject.range());
  }

  private void scan(String relation, List<TestExecution> trials) {
    List<List<Failure>> found;
    try {
      found = MeasuredRuleScan.judge(relation, trials);
    } catch (EngineException error) {
      throw blame(suspects(relation, trials, error), error);
    }
    for (int i = 0; i < trials.size(); i++) {
      record(trials.get(i).check(), found.get(i));
    }
  }

  /**
   * The tests that may have broken a shared scan. Each is tried alone, but an engine may refuse
   * every statement after an error in a transaction, so only the same fault is proof.
   */
  private static List<Check> suspects(
      String relation, List<TestExecution> trials, EngineException error) {
    List<Check> suspects =
        new ArrayList<>(
            trials.stream().map(TestExecution::check).filter(Auditor::canBreak).toList());
    for (TestExecution trial : trials) {
      if (suspects.size() > 1 && suspects.contains(trial.check()) && isTheTestsFault(error)) {
        try {
          MeasuredRuleScan.judge(relation, List.of(trial));
          suspects.remove(trial.check());
        } catch (EngineException alone) {
          return gist(alone).equals(gist(error)) ? List.of(trial.check()) : suspects;
        }
      }
    }
    return suspects;
  }

  private static boolean canBreak(Check check) {
    Rule rule = check.rule();
    return !rule.templates().isEmpty()
        || !(rule instanceof NotNull || rule instanceof RowCount || rule instanceof NullRate);
  }

  /** The complaint, without positions in the statement. */
  private static String gist(EngineException error) {
    return error.getMessage().lines().findFirst().orElse("").replaceAll("\\S*\\d\\S*", "");
  }

  private static List<Failure> probe(TestExecution trial) {
    Rule rule = trial.check().rule();
    return rule instanceof Rule.Query query
        ? trial.count(query.offenders(trial.subject(), trial.dialect()), query::complaint)
        : ((QueryRule) rule).judge(trial);
  }

  private TestExecution trial(Check check) {
    return TestExecution.of(Optional.of(session), session.dialect(), subject, check, held);
  }

  private void record(Check check, List<Failure> found) {
    failures.put(
        check,
        found.stream().sorted(Comparator.comparing(each -> each.partition().start())).toList());
    held =
        held.union(
            IntervalSet.of(
                found.stream()
                    .filter(each -> Tolerant.blocks(check, each.count()))
                    .map(Failure::partition)
                    .toList()));
    if (check.storesFailures()) {
      Map<Interval, String> selects = new LinkedHashMap<>();
      found.forEach(
          each -> each.samples().ifPresent(select -> selects.put(each.partition(), select.get())));
      subject.store(check, selects);
    }
  }

  private List<Finding> findings(List<Check> checks) {
    List<Check> sampled =
        checks.stream()
            .filter(check -> !failures.getOrDefault(check, List.of()).isEmpty())
            .sorted(Comparator.comparing(check -> !check.severity().blocks()))
            .limit(MOST_SAMPLED)
            .toList();
    List<Finding> findings = new ArrayList<>();
    for (Check check : checks) {
      boolean showsRows = sampled.contains(check);
      for (Failure failure : failures.getOrDefault(check, List.of())) {
        String message = failure.message();
        if (showsRows && failure.samples().isPresent()) {
          String select = failure.samples().get().get();
          message += "\n" + blaming(List.of(check), () -> Samples.table(session, select));
          showsRows = false;
        }
        findings.add(new Finding(check, failure.partition(), failure.count(), message));
      }
    }
    return findings;
  }

  private static <T> T blaming(List<Check> suspects, Supplier<T> work) {
    try {
      return work.get();
    } catch (EngineException error) {
      throw blame(suspects, error);
    }
  }

  private static EngineException blame(List<Check> suspects, EngineException error) {
    if (suspects.isEmpty() || error.fault() == EngineException.Fault.SYSTEM) {
      return error;
    }
    String culprit =
        suspects.size() == 1
            ? suspects.get(0).at() + ": the test " + suspects.get(0).name()
            : suspects.stream()
                .map(check -> check.name() + " at " + check.at())
                .collect(joining(", ", "one of the tests ", ""));
    return new EngineException(
        error.fault(), culprit + " could not run: " + error.getMessage(), error.statement(), error);
  }

  private static boolean isTheTestsFault(EngineException error) {
    return error.fault() == EngineException.Fault.STATEMENT
        || error.fault() == EngineException.Fault.DATA;
  }
}
