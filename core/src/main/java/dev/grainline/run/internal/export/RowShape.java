package dev.grainline.run.internal.export;

import dev.grainline.sql.Column;
import java.util.List;
import java.util.stream.IntStream;

/** A model's rows as subscribers know them, before or after a body of work. */
record RowShape(String model, List<Column> columns, List<String> key) {
  /** Before the first body. */
  static final RowShape NONE = new RowShape("", List.of(), List.of());

  boolean isNone() {
    return columns.isEmpty();
  }

  List<Column> keyColumns() {
    return key.stream().flatMap(name -> Column.find(columns, name).stream()).toList();
  }

  /** The columns under the names that they have in a table of changes. */
  List<Column> numbered(String prefix) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).named(prefix + i))
        .toList();
  }

  /** Whether a subscriber knows a row of this shape and one of the other by the same key. */
  boolean pairsWith(RowShape other) {
    List<Column> own = keyColumns();
    List<Column> theirs = other.keyColumns();
    return model.equals(other.model)
        && Column.names(own).equals(Column.names(theirs))
        && IntStream.range(0, own.size())
            .allMatch(
                i ->
                    own.get(i).type().equals(theirs.get(i).type())
                        || (own.get(i).type().isInteger() && theirs.get(i).type().isInteger()));
  }

  boolean isSameAs(RowShape other) {
    return pairsWith(other) && stored().equals(other.stored());
  }

  Outbox.Names names() {
    return new Outbox.Names(model, Column.names(columns), key);
  }

  private List<Column> stored() {
    return columns.stream().map(Column::asStored).toList();
  }
}
