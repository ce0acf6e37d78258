package dev.grainline.internal;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;

/** Lines up cells in columns two spaces apart, by the width that a terminal gives them. */
public final class TextTable {
  private static final String GAP = "  ";

  private final int[] widths;
  private final IntPredicate isRightAligned;

  /**
   * Takes the widths from some rows, so that any number of others can follow.
   *
   * @param measured rows with the same number of cells
   * @param widest a longer cell is shown whole, but does not widen its column
   */
  public TextTable(List<List<String>> measured, IntPredicate isRightAligned, int widest) {
    this.widths = new int[measured.isEmpty() ? 0 : measured.get(0).size()];
    this.isRightAligned = isRightAligned;
    for (List<String> cells : measured) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(widest, TextWidth.of(cells.get(i))));
      }
    }
  }

  /** A line for each row, with every column at the left and as wide as its widest cell. */
  public static List<String> lines(List<List<String>> rows) {
    TextTable table = new TextTable(rows, column -> false, Integer.MAX_VALUE);
    return rows.stream().map(table::line).toList();
  }

  public String line(List<String> cells) {
    StringJoiner line = new StringJoiner(GAP);
    for (int i = 0; i < widths.length; i++) {
      line.add(
          isRightAligned.test(i)
              ? TextWidth.padLeft(cells.get(i), widths[i])
              : TextWidth.padRight(cells.get(i), i == widths.length - 1 ? 0 : widths[i]));
    }
    return line.toString();
  }

  /** The dashes that go below a header. */
  public String rule() {
    return Arrays.stream(widths).mapToObj("-"::repeat).collect(joining(GAP));
  }
}
