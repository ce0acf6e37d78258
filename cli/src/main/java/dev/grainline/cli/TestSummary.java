package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.DOUBLE;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.internal.TextWidth;
import dev.grainline.run.TestReport;
import dev.grainline.run.TestResult;
import dev.grainline.sql.Column;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reports tests: those that did not pass, then the totals; and all of them as data, if asked. */
final class TestSummary {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("subject", VARCHAR),
          new Column("test", VARCHAR),
          new Column("status", VARCHAR),
          new Column("seconds", DOUBLE),
          new Column("message", VARCHAR));

  private TestSummary() {}

  static Outcome print(TestReport report, Optional<Format> format, Console console) {
    List<TestResult> results = report.results();
    if (format.isPresent()) {
      format.get().print(console, COLUMNS, results.stream().map(TestSummary::row).toList());
      console.flush();
    }
    Map<TestResult.Status, Integer> counts = new EnumMap<>(TestResult.Status.class);
    for (TestResult result : results) {
      counts.merge(result.status(), 1, Integer::sum);
      if (result.status() != TestResult.Status.PASSED) {
        boolean failed = result.status() == TestResult.Status.FAILED;
        String word = TextWidth.padRight(failed ? "FAILED" : word(result.status()), 9);
        // What a test found was told as it ran; why it was skipped was not.
        String why =
            result.status() == TestResult.Status.SKIPPED ? " (" + result.message() + ")" : "";
        console.say(word + result.subject() + ": " + result.test() + why);
      }
    }
    console.say(
        results.isEmpty()
            ? "There was nothing to test."
            : counts.entrySet().stream()
                .map(count -> count.getValue() + " " + word(count.getKey()))
                .collect(joining(", ", ScreenText.count(results.size(), "test") + ": ", ".")));
    return report.outcome();
  }

  private static Row row(TestResult result) {
    double seconds = Math.round(result.seconds() * 1000) / 1000.0;
    return Row.of(
        result.subject(), result.test(), word(result.status()), seconds, result.message());
  }

  private static String word(TestResult.Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }
}
