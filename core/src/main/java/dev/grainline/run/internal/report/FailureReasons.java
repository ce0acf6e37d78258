package dev.grainline.run.internal.report;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.EngineException;
import dev.grainline.materialization.Node;
import dev.grainline.model.SourceKeys;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A failure in words that may be kept and passed around: with no value of a row, and no server's
 * name.
 */
final class FailureReasons {
  private static final int LONGEST = 600;
  private static final String LEFT_OUT = "…";

  /** From the first quote that opens no column's name, to the last or else to the end. */
  private static final Pattern QUOTED =
      Pattern.compile("(?<![\\p{L}\\p{N}_\"]|column )[\"'](?:.*[\"']|.*)");

  private static final Pattern COLUMN = Pattern.compile("^.*?column \"[^\"]*\": ");
  private static final Pattern ROW = Pattern.compile("(the row [^:]*):.*");

  /** An engine may print a value with no quotes, so only these words of its message are kept. */
  private static final Set<String> COMMON_WORDS =
      Set.of(
          ("a addition allowed an as be because bigint boolean by can cannot cast casting column constraint conversion convert could "
                  + "date decimal destination division double duplicate error expected expression failed field for format from function in "
                  + "input int int16 int32 int64 integer invalid is json key malformed map more multiplication must not null numeric of one out "
                  + "overflow parse range returned row rows source string subquery subtraction syntax than the time timestamp to too "
                  + "type unique value varchar when with zero zone")
              .split(" "));

  private FailureReasons() {}

  static String of(Node node, GrainlineException failure) {
    String message = failure.getMessage().strip();
    String line = message.lines().findFirst().orElse("");
    String reason;
    Matcher column = COLUMN.matcher(line);
    if (failure instanceof EngineException error && !isRemote(node)) {
      reason =
          switch (error.fault()) {
            // DuckDB says this also of a value that it has no meaning for, such as a time zone.
            case STATEMENT ->
                line.contains("Not implemented Error")
                    ? withoutValues(line)
                    : message
                        .lines()
                        .takeWhile(each -> !each.isBlank() && !each.startsWith("LINE "))
                        .collect(joining("\n"));
            case DATA -> inCommonWords(withoutValues(line));
            case TOO_LARGE -> "a statement needs more than the engine allows";
            case SYSTEM -> "the disk, the connection or the engine failed";
          };
    } else if (column.find()) {
      reason = column.group() + withoutValues(line.substring(column.end()));
    } else if (isRemote(node) && !ROW.matcher(line).find()) {
      reason = "its connection could not be read; the output of the run says why";
    } else {
      reason = withoutValues(line);
    }
    return reason.length() > LONGEST ? reason.substring(0, LONGEST) + LEFT_OUT : reason;
  }

  private static String inCommonWords(String line) {
    return Stream.of(line.split("\\s+", -1))
        .map(
            word ->
                COMMON_WORDS.contains(word.toLowerCase(Locale.ROOT).replaceFirst("[:,.]$", ""))
                    ? word
                    : LEFT_OUT)
        .collect(joining(" "))
        .replaceAll("(" + LEFT_OUT + " )+" + LEFT_OUT, LEFT_OUT);
  }

  private static boolean isRemote(Node node) {
    return node.declared().settings().has(SourceKeys.CONNECTION)
        || node.declared()
            .settings()
            .find(SourceKeys.PATH)
            .filter(path -> path.contains("://"))
            .isPresent();
  }

  private static String withoutValues(String line) {
    return QUOTED
        .matcher(
            ROW.matcher(line)
                .replaceFirst("$1")
                .replaceFirst("holds .*, which", "holds a value that"))
        .replaceFirst("\"" + LEFT_OUT + "\"");
  }
}
