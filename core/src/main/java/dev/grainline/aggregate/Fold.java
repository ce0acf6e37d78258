package dev.grainline.aggregate;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.function.Function;

/**
 * An aggregate applied to an operand. Rows are lifted into parts, parts merge, and the merged parts
 * finish as the value. NULL is every part's empty state.
 *
 * @param finish gives the value from the merged parts
 * @param isOwnState whether the value can stand for its only part, so that no state is stored
 */
public record Fold(
    List<Part> parts, SqlType type, Function<List<String>, String> finish, boolean isOwnState) {

  /** The end of the name of the column in which a state is stored. */
  public static final String STATE = "__state";

  /**
   * One piece of an aggregate's state.
   *
   * @param lift a SQL aggregate over input rows
   */
  public record Part(String name, String lift, Monoid monoid, SqlType type) {}

  /** A fold of one part, whose value is that part, or {@code empty} when there was no input. */
  static Fold of(Part part, String empty) {
    return new Fold(
        List.of(part),
        part.type(),
        merged ->
            empty.equals("NULL") ? merged.get(0) : "coalesce(" + merged.get(0) + ", " + empty + ")",
        true);
  }

  /** Each part, lifted from the rows of a group. */
  public List<String> lifted() {
    return parts.stream().map(Part::lift).toList();
  }

  /** The value of a group of rows. */
  public Output value(String name) {
    return value(name, lifted());
  }

  public Output value(String name, List<String> merged) {
    return new Output(new Column(name, type), finish.apply(merged));
  }

  /** The value, and then the state where the value alone cannot be merged further. */
  public List<Output> valueAndState(String name, List<String> merged, Dialect dialect) {
    if (isOwnState) {
      return List.of(value(name, merged));
    }
    List<Column> fields = parts.stream().map(part -> new Column(part.name(), part.type())).toList();
    Output state =
        parts.size() == 1
            ? new Output(new Column(name + STATE, parts.get(0).type()), merged.get(0))
            : new Output(
                new Column(name + STATE, new SqlType.RowOf(fields)), dialect.row(fields, merged));
    return List.of(value(name, merged), state);
  }

  /** Each part, read back from the columns that {@link #valueAndState} wrote. */
  public List<String> stored(String name, Dialect dialect) {
    String column = quote(isOwnState ? name : name + STATE);
    return parts.stream()
        .map(
            part -> {
              String value = parts.size() == 1 ? column : dialect.field(column, part.name());
              return part.monoid() == Monoid.SKETCH ? value : dialect.cast(value, part.type());
            })
        .toList();
  }
}
