package dev.grainline.review;

import dev.grainline.aggregate.Fold;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a change takes away from readers, in words. */
final class Breaks {
  static final String FAILS = "it would fail: ";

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

  /** What the files alone tell: contracts, columns, the grain and the partitions. */
  static List<String> declared(Node was, Flow had, Node is, Flow has) {
    List<String> found = new ArrayList<>();
    for (Column promised : was.declared().typedColumns()) {
      Optional<Column> now = Column.find(is.declared().typedColumns(), promised.name());
      if (now.isEmpty()) {
        found.add("the column " + promised.name() + " is no longer declared as " + promised.type());
      } else {
        retyped(promised, now.get()).ifPresent(found::add);
      }
    }
    if (was instanceof ModelNode old && is instanceof ModelNode now) {
      for (TracedColumn column : had.keeping(each -> !each.name().endsWith(Fold.STATE)).columns()) {
        Optional<TracedColumn> kept = has.find(column.name());
        if (kept.isEmpty()
            || (has.listed(column.name()).isEmpty() && losesFormula(old, now, column.name()))) {
          found.add(gone(column.name()));
        } else if (column.type().isPresent() && kept.get().type().isPresent()) {
          retyped(
                  new Column(column.name(), column.type().get()),
                  new Column(column.name(), kept.get().type().get()))
              .ifPresent(found::add);
        }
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

  /**
   * Whether an {@code agg} or an {@code expr} made the column, and the model no longer lists it.
   */
  private static boolean losesFormula(ModelNode was, ModelNode is, String column) {
    return is.declared().column(column).isEmpty()
        && was.declared().column(column).stream()
            .flatMap(settings -> settings.written().stream())
            .anyMatch(each -> List.of("agg", "expr").contains(each.key().name()));
  }

  /** Why the model would fail, for each wrong column name that it did not have before. */
  static List<String> failures(List<Diagnostic> before, List<Diagnostic> after) {
    List<String> known =
        before.stream().filter(Diagnostic::isError).map(Diagnostic::message).toList();
    return after.stream()
        .filter(problem -> problem.isError() && !known.contains(problem.message()))
        .map(problem -> FAILS + problem.at() + ": " + problem.message())
        .toList();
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
