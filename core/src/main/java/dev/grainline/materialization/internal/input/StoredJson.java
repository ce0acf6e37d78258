package dev.grainline.materialization.internal.input;

import dev.grainline.config.Named;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An engine that stores JSON as text describes it as text in any query. This follows a model's
 * column back, by its name, to where its type is known, so that it is compared as JSON.
 */
public record StoredJson(Context context, Model model, List<Input> inputs) {
  private record Lead(Node node, String name) {}

  /** The column, with the type in which it is compared. */
  public Column compared(Column column) {
    Dialect dialect = context.dialect();
    String stored = dialect.type(column.type());
    String text = dialect.type(SqlType.Simple.VARCHAR);
    if (!dialect.type(SqlType.Simple.JSON).equals(text) || !stored.contains(text)) {
      return column;
    }
    return origin(column.name())
        .filter(type -> dialect.type(type).equals(stored))
        .map(type -> new Column(column.name(), type))
        .orElse(column);
  }

  /** {@link Dialect#comparable}, in that type. */
  public String comparable(Column column) {
    return context.dialect().comparable(column.sql(), compared(column).type());
  }

  private Optional<SqlType> origin(String name) {
    Deque<Lead> open = new ArrayDeque<>();
    Set<String> seen = new HashSet<>();
    Optional<Column> found = follow(model, inputs, name, open);
    while (found.isEmpty() && !open.isEmpty()) {
      Lead lead = open.remove();
      if (seen.add(lead.node().ref() + " " + lead.name())) {
        found =
            lead.node() instanceof ModelNode other
                ? follow(other.declared(), other.recipe().inputs(), lead.name(), open)
                : Column.find(context.catalog().typedColumns(lead.node()), lead.name());
      }
    }
    return found.map(Column::type);
  }

  /** Gives the column if the model declares its type, and else adds where it comes from. */
  private static Optional<Column> follow(
      Model model, List<Input> inputs, String name, Deque<Lead> open) {
    Optional<Column> typed = Column.find(model.typedColumns(), name);
    if (typed.isEmpty()) {
      Optional<SqlSource> selected =
          model.find(ModelKeys.SELECT).orElse(List.of()).stream()
              .filter(item -> item.name().equalsIgnoreCase(name))
              .map(Named::value)
              .findFirst();
      (selected.isEmpty() ? Optional.of(name) : selected.flatMap(EntityKeys::copied))
          .ifPresent(
              former ->
                  inputs.forEach(
                      input -> input.nodes().forEach(node -> open.add(new Lead(node, former)))));
    }
    return typed;
  }
}
