package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.util.List;
import java.util.Optional;

/** What a Jinja expression is in a template. */
sealed interface Meaning {
  Meaning NOTHING = new Constant(new Value.Chars(""));

  /** Known when it is translated. */
  record Constant(Value value) implements Meaning {}

  /**
   * What a tag names.
   *
   * @param loop for the item of a loop, or {@code first} or {@code last}, how many loops are open
   *     there; otherwise 0
   * @param own the value of a name that the model sets itself
   */
  record Tag(String name, Sort sort, int loop, Optional<Value> own) implements Meaning {
    Tag(String name, Sort sort) {
      this(name, sort, 0, Optional.empty());
    }
  }

  /** What is known of a tag's value. */
  enum Sort {
    FLAG,
    NUMBER,
    DATA,
    ARGUMENT
  }

  /** A template's text. */
  record Text(String template) implements Meaning {}

  record Listed(List<Meaning> items) implements Meaning {}

  /** A name that is set to a condition, which only a branch can use. */
  record Condition(Expr expr, Scope scope) implements Meaning {}

  /** A name whose value has no equivalent, with the Jinja that gave it that. */
  record Lost(String origin) implements Meaning {}
}
