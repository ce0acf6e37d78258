package dev.grainline.ingest.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.time.Interval;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a file's path says of its rows. */
public final class PathValues {
  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)(\\d{4}-\\d\\d-\\d\\d)(?!\\d)(?:T(\\d\\d)(?:[-:]?(\\d\\d)(?:[-:]?(\\d\\d))?)?(?!\\d)(Z)?)?");
  private static final Pattern PERIOD =
      Pattern.compile(".*(?<!\\d)(\\d{4}-\\d\\d-\\d\\d)(?:(?:T|/(?:hour=|hr=|hh=)?)(\\d\\d?))?/");

  private PathValues() {}

  /** The values of the {@code key=value} folders, by column; empty text stands for NULL. */
  public static Map<String, String> folders(String path, Headers headers) {
    Map<String, String> values = new LinkedHashMap<>();
    String[] parts = path.split("/", -1);
    for (int at = 0; at < parts.length - 1; at++) {
      int equals = parts[at].indexOf('=');
      if (equals > 0) {
        String value = parts[at].substring(equals + 1);
        values.put(
            headers.column(parts[at].substring(0, equals)),
            value.equals("__HIVE_DEFAULT_PARTITION__") ? "" : unescape(value));
      }
    }
    return values;
  }

  /** The last ISO date in the path, with the time of day that follows it if that is wanted. */
  public static Optional<String> lastDate(String path, boolean withTime) {
    String found = null;
    for (Matcher match = DATE.matcher(unescape(path)); match.find(); ) {
      found = match.group(1);
      if (withTime && match.group(2) != null) {
        found +=
            "T%s:%s:%s%s"
                .formatted(
                    match.group(2),
                    Objects.toString(match.group(3), "00"),
                    Objects.toString(match.group(4), "00"),
                    Objects.toString(match.group(5), ""));
      }
    }
    return Optional.ofNullable(found);
  }

  /** The day or hour that a folder is named after: {@code dt=2024-01-31/hour=10/}. */
  static Optional<Interval> period(String folder) {
    Matcher match = PERIOD.matcher(folder);
    if (!match.matches()) {
      return Optional.empty();
    }
    String hour = match.group(2);
    return Interval.parse(
        match.group(1) + (hour == null ? "" : (hour.length() == 1 ? "T0" : "T") + hour));
  }

  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
