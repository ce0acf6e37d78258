package dev.grainline.template;

import dev.grainline.diagnostic.Location;
import dev.grainline.sql.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The names that a stretch of a template has besides the built-in ones: a macro's arguments, and
 * within a loop the item, its fields, {@code first} and {@code last}.
 *
 * @param call the macro call whose body this is
 */
record Scope(Map<String, Binding> names, Optional<Invocation> call) {
  static final Scope TOP = new Scope(Map.of(), Optional.empty());

  /** What a name stands for. */
  sealed interface Binding {}

  /** Data: it is printed as a literal, and never read as a template. */
  record Data(Value value) implements Binding {}

  /**
   * A macro's argument: text that is expanded where it was written.
   *
   * @param value what it holds, when YAML gave it
   */
  record Argument(List<TemplateNode> text, Scope scope, Optional<Value> value) implements Binding {}

  /** A use of a macro. */
  record Invocation(String name, Macro macro, Location at) {}

  /** The part of a dotted name before the first dot. */
  static String head(String name) {
    int dot = name.indexOf('.');
    return dot <= 0 ? name : name.substring(0, dot);
  }

  /** This scope, inside a section on a single value. */
  Scope inside(Value item) {
    Map<String, Binding> inner = new HashMap<>(names);
    inner.putAll(namesOf(item));
    return new Scope(inner, call);
  }

  /** This scope, inside a loop that has come to an item. */
  Scope at(Map<String, Binding> item, boolean isFirst, boolean isLast) {
    Map<String, Binding> inner = new HashMap<>(names);
    inner.putAll(item);
    inner.put("first", new Data(new Value.Flag(isFirst)));
    inner.put("last", new Data(new Value.Flag(isLast)));
    return new Scope(inner, call);
  }

  /** The names that an item brings: its fields, and the dot. */
  static Map<String, Binding> namesOf(Value item) {
    Map<String, Binding> inner = new HashMap<>();
    if (item instanceof Value.Fields record) {
      record.fields().forEach((name, value) -> inner.put(name, new Data(value)));
    }
    inner.put(".", new Data(item));
    return inner;
  }
}
