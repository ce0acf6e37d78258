package dev.grainline.aggregate;

import dev.grainline.config.Settings;
import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * What an aggregate is applied to, as columns of its input rows.
 *
 * @param name the column that it makes
 * @param values the expressions of {@code of}; NULL in a row that fails {@code where}
 * @param labels what those expressions are called
 * @param condition true in the rows that pass {@code where}
 * @param time the column that orders the rows, if they are timed
 * @param isScanned whether partial results are merged over time, and in order
 */
public record Operand(
    String name,
    Dialect dialect,
    Settings settings,
    List<Column> values,
    List<String> labels,
    String condition,
    Optional<Column> time,
    boolean isScanned) {

  public String value() {
    return values.get(0).sql();
  }

  public SqlType type() {
    return values.get(0).type();
  }

  /** The type in which the engine has the value, and in which it is kept. */
  SqlType stored() {
    return values.get(0).stored();
  }

  /** True in the rows that count: those that pass {@code where} and have a value. */
  public String counts() {
    return values.isEmpty() ? condition : dialect.isPresent(value(), type());
  }
}
