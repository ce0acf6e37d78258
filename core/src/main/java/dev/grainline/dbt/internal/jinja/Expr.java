package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.util.List;
import java.util.Map;

/** A Jinja expression. */
sealed interface Expr {
  record Literal(Value value) implements Expr {}

  record Name(String name) implements Expr {}

  /** A list or a tuple. */
  record Items(List<Expr> items) implements Expr {}

  record Entries(Map<String, Expr> entries) implements Expr {}

  record Field(Expr owner, String name) implements Expr {}

  record Call(Expr function, List<Expr> arguments, Map<String, Expr> named) implements Expr {
    /** The function's dotted name; empty if it has none. */
    String name() {
      return dotted(function);
    }
  }

  /**
   * An operator, a filter as {@code |name}, a test as {@code is name}, or {@code if} with its
   * condition first.
   */
  record Operation(String operator, List<Expr> operands) implements Expr {}

  /** What could not be read. */
  record Unread() implements Expr {}

  static String dotted(Expr expr) {
    if (expr instanceof Field field) {
      String owner = dotted(field.owner());
      return owner.isEmpty() ? "" : owner + "." + field.name();
    }
    return expr instanceof Name name ? name.name() : "";
  }
}
