package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts findings into words. */
public final class Findings {
  private static final int MOST_TESTS = 20;
  private static final int MOST_PARTITIONS = 3;

  private Findings() {}

  /** The text that users read. It stays short, however many partitions fail. */
  public static String describe(
      String modelName, Optional<Calendar> calendar, List<Finding> findings) {
    Map<Check, List<Finding>> byCheck = new LinkedHashMap<>();
    findings.stream()
        .sorted(Comparator.comparing(finding -> !finding.blocks()))
        .forEach(each -> byCheck.computeIfAbsent(each.check(), key -> new ArrayList<>()).add(each));
    int more = byCheck.size() - MOST_TESTS;
    return byCheck.values().stream()
            .limit(MOST_TESTS)
            .map(ofOneTest -> describeTest(modelName, calendar, ofOneTest))
            .collect(joining("\n"))
        + (more > 0 ? "\nand " + Failure.counted(more, "more test") : "");
  }

  private static String describeTest(
      String modelName, Optional<Calendar> calendar, List<Finding> findings) {
    Check check = findings.get(0).check();
    StringBuilder text = new StringBuilder();
    text.append(check.at()).append(findings.get(0).blocks() ? ": " : ": warning: ");
    text.append("test ").append(check.name()).append(" failed on ").append(modelName);
    if (calendar.isPresent() && findings.size() > 1) {
      IntervalSet partitions = IntervalSet.of(findings.stream().map(Finding::partition).toList());
      text.append(" in ").append(Failure.counted(findings.size(), "partition"));
      text.append(": ").append(calendar.get().describe(partitions));
    }
    for (Finding finding : findings.subList(0, Math.min(findings.size(), MOST_PARTITIONS))) {
      text.append("\n  ");
      calendar.ifPresent(known -> text.append(known.describe(finding.partition())).append(": "));
      text.append(finding.message().replace("\n", "\n    "));
    }
    if (findings.size() > MOST_PARTITIONS) {
      text.append("\n  and ")
          .append(Failure.counted(findings.size() - MOST_PARTITIONS, "more partition"));
    }
    return text.toString();
  }
}
