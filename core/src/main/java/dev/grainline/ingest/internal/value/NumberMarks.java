package dev.grainline.ingest.internal.value;

import dev.grainline.model.CsvKeys;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a number's points and commas can mean. */
public enum NumberMarks {
  /** {@code 12,5}, which may also be a list. */
  DECIMAL_COMMA("-?\\d+,(\\d\\d?|\\d{4,})|-?(0|\\d{4,}),\\d{3}"),
  /** {@code 1.234,5} or {@code 1.234.567}. */
  POINT_GROUPS("-?[1-9]\\d{0,2}((\\.\\d{3})+,\\d+|(\\.\\d{3}){2,})"),
  /** {@code 1,234.5} or {@code 1,234,567}. */
  COMMA_GROUPS("-?[1-9]\\d{0,2}((,\\d{3}){2,}|(,\\d{3})+\\.\\d+)"),
  /** {@code 1.250}. */
  EITHER_POINT("-?[1-9]\\d{0,2}\\.\\d{3}"),
  /** {@code 1.25}. */
  DECIMAL_POINT("-?\\d*\\.\\d+");

  private final Pattern spelling;

  NumberMarks(String spelling) {
    this.spelling = Pattern.compile(spelling);
  }

  /** Whether a column's points could group thousands, as those of some other column do. */
  public static boolean isDoubtful(Set<NumberMarks> column, List<Set<NumberMarks>> columns) {
    return column.equals(Set.of(EITHER_POINT))
        && columns.stream().anyMatch(other -> other.contains(POINT_GROUPS));
  }

  /** Adds what a cell shows. */
  static void note(String text, Set<NumberMarks> shown) {
    if (text.indexOf('.') < 0 && text.indexOf(',') < 0) {
      return;
    }
    for (NumberMarks marks : values()) {
      if (marks.spelling.matcher(text).matches()) {
        shown.add(marks);
        return;
      }
    }
  }

  /**
   * The keys of {@code csv} that some columns' numbers call for. They hold for all columns, so none
   * is given that another column speaks against, or would be scaled by without proof.
   */
  public static Map<String, String> of(List<Set<NumberMarks>> columns, boolean isCommaSeparated) {
    Set<NumberMarks> all = EnumSet.noneOf(NumberMarks.class);
    columns.forEach(all::addAll);
    if (all.contains(COMMA_GROUPS)) {
      return all.contains(DECIMAL_COMMA) || all.contains(POINT_GROUPS)
          ? Map.of()
          : Map.of(CsvKeys.THOUSANDS.name(), ",");
    }
    boolean hasUnprovenPoint =
        columns.stream().anyMatch(own -> own.contains(EITHER_POINT) && !own.contains(POINT_GROUPS));
    if (all.contains(DECIMAL_POINT) || (hasUnprovenPoint && isCommaSeparated)) {
      return Map.of();
    }
    if (all.contains(POINT_GROUPS) && !hasUnprovenPoint) {
      return new TreeMap<>(Map.of(CsvKeys.DECIMAL.name(), ",", CsvKeys.THOUSANDS.name(), "."));
    }
    return all.contains(DECIMAL_COMMA) && !isCommaSeparated
        ? Map.of(CsvKeys.DECIMAL.name(), ",")
        : Map.of();
  }
}
