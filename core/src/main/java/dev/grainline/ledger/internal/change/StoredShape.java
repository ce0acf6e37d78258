package dev.grainline.ledger.internal.change;

import dev.grainline.ledger.Published;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns that a {@link Published#shape} lists.
 *
 * @param entries each a name, a space and a type. A name with a comma or a parenthesis in it spoils
 *     them, and {@link #hasNames} then says no
 */
public record StoredShape(List<String> entries) {
  public static StoredShape of(String shape) {
    List<String> entries = new ArrayList<>();
    int end = shape.lastIndexOf(']');
    int depth = 0;
    for (int from = 1, at = 1; at <= end; at++) {
      char c = shape.charAt(at);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (at == end || (depth == 0 && shape.startsWith(", ", at))) {
        entries.add(shape.substring(from, at));
        from = at + 2;
      }
    }
    return new StoredShape(entries);
  }

  public boolean hasNames(List<String> names) {
    return names.size() == entries.size()
        && IntStream.range(0, names.size()).allMatch(i -> isNamed(entries.get(i), names.get(i)));
  }

  public StoredShape without(List<String> names) {
    return new StoredShape(
        entries.stream()
            .filter(entry -> names.stream().noneMatch(name -> isNamed(entry, name)))
            .toList());
  }

  /** Whether these columns have the same names, types and order in both. */
  public boolean agrees(StoredShape other, ColumnSet columns) {
    return among(columns).equals(other.among(columns));
  }

  private List<String> among(ColumnSet columns) {
    return entries.stream()
        .filter(
            entry ->
                columns.isAll() || columns.names().stream().anyMatch(name -> isNamed(entry, name)))
        .toList();
  }

  private static boolean isNamed(String entry, String name) {
    return entry.regionMatches(true, 0, name + " ", 0, name.length() + 1);
  }
}
