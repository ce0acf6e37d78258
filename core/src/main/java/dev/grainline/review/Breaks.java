package dev.grainline.review;

import dev.grainline.aggregate.Fold;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.ModelKeys;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a change takes away from readers, in words. */
final class Breaks {
  private Breaks() {}

  static Optional<String> move(Project before, Node was, Project after, Node is) {
    if (!(was instanceof ModelNode old && is instanceof ModelNode now)) {
      return Optional.empty();
    }
    TableName from = before.table(old);
    TableName to = after.table(now);
    return from.equals(to)
        ? Optional.empty()
        : Optional.of("its table moves from " + from + " to " + to);
  }

  /** What the files alone tell: contracts, named columns, the grain and the partitions. */
  static List<String> declared(Node was, Node is) {
    List<String> found = new ArrayList<>();
    for (Column promised : was.declared().typedColumns()) {
      Optional<Column> now = Column.find(is.declared().typedColumns(), promised.name());
      if (now.isEmpty()) {
        found.add("the column " + promised.name() + " is no longer declared as " + promised.type());
      } else {
        retyped(promised, now.get()).ifPresent(found::add);
      }
    }
    for (Named<Settings> column : was.declared().columns()) {
      boolean isComputed =
          column.value().written().stream()
              .anyMatch(each -> List.of("agg", "expr").contains(each.key().name()));
      if (isComputed
          && is.declared().column(column.name()).isEmpty()
          && !isSelected(is, column.name())) {
        found.add(gone(column.name()));
      }
    }
    if (was instanceof ModelNode old && is instanceof ModelNode now) {
      if (!selected(now).isEmpty()) {
        selected(old).stream()
            .filter(name -> !gives(now, name))
            .map(Breaks::gone)
            .forEach(found::add);
      }
      List<String> grain = old.declared().grain();
      if (old.key().isPresent() && !Set.copyOf(grain).equals(Set.copyOf(now.declared().grain()))) {
        found.add("the grain changes from " + grain + " to " + now.declared().grain());
      }
      if (!partitions(old).equals(partitions(now))) {
        found.add("the partitions change from " + partitions(old) + " to " + partitions(now));
      }
    }
    return found;
  }

  static List<String> columns(List<Column> before, List<Column> after) {
    return before.stream()
        .filter(old -> !old.name().endsWith(Fold.STATE))
        .flatMap(
            old ->
                Column.find(after, old.name())
                    .map(now -> retyped(old, now))
                    .orElse(Optional.of(gone(old.name())))
                    .stream())
        .toList();
  }

  /** The names in {@code select}, in the kinds that output them as they are. */
  private static List<String> selected(Node node) {
    return List.of("view", "table", "incremental").contains(node.kindName())
        ? node.declared().settings().find(ModelKeys.SELECT).orElse(List.of()).stream()
            .map(Named::name)
            .toList()
        : List.of();
  }

  private static boolean isSelected(Node node, String column) {
    return selected(node).stream().anyMatch(column::equalsIgnoreCase);
  }

  /** For a model with {@code select}: whether the column is selected, listed or carried over. */
  private static boolean gives(ModelNode model, String column) {
    return isSelected(model, column)
        || model.declared().column(column).isPresent()
        || column.equalsIgnoreCase(model.timing().timeColumn())
        || column.equalsIgnoreCase(TimeSql.DS);
  }

  private static String gone(String column) {
    return "the column " + column + " is removed";
  }

  private static Optional<String> retyped(Column old, Column now) {
    return old.type().equals(now.type())
        ? Optional.empty()
        : Optional.of(
            "the column " + old.name() + " changes from " + old.type() + " to " + now.type());
  }

  private static String partitions(ModelNode model) {
    return model.calendar().map(calendar -> calendar.size().toString()).orElse("none");
  }
}
