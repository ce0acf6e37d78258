package dev.grainline.ingest.internal.format;

import dev.grainline.ingest.internal.value.CellConverter;
import java.util.List;
import java.util.Locale;

/** Knows a file's header when it comes again, as it does in files that were joined end to end. */
public final class HeaderRow {
  private static final String MARK = "\uFEFF";

  private final List<String> keys;

  HeaderRow(List<String> cells) {
    this.keys = cells.stream().map(HeaderRow::key).toList();
  }

  /** A cell without what differs between two spellings of one header. */
  public static String key(String cell) {
    String text = cell.startsWith(MARK) ? cell.substring(1).replace("\"", "") : cell;
    return CellConverter.strip(text).replace(' ', '_').toLowerCase(Locale.ROOT);
  }

  /** A value may be its column's name, so one cell is a header only after a byte-order mark. */
  boolean isRepeatedBy(List<String> row) {
    if (row.size() != keys.size() || (keys.size() == 1 && !row.get(0).startsWith(MARK))) {
      return false;
    }
    for (int at = 0; at < keys.size(); at++) {
      if (!key(row.get(at)).equals(keys.get(at))) {
        return false;
      }
    }
    return true;
  }
}
