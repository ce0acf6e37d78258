package dev.grainline.lineage.internal;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.ledger.States;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what a column was called when its rows were stored. There is no undoing an erasure, so a
 * name is given only where it is certain.
 */
final class FormerNames {
  private FormerNames() {}

  /** The stored columns that are this one under another name. */
  static List<String> of(Node node, String name, List<Column> stored, States states) {
    Predicate<String> isFormer =
        node instanceof ModelNode model
            ? other -> Column.find(stored, name).isEmpty() && isRenaming(model, other, name, states)
            : other -> isAlias(node, other, name);
    return Column.names(stored).stream().filter(isFormer).toList();
  }

  private static boolean isAlias(Node source, String other, String name) {
    List<Named<Settings>> columns = source.declared().columns();
    return columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(other))
        && columns.stream()
            .filter(column -> column.name().equalsIgnoreCase(name))
            .flatMap(column -> column.value().get(SourceKeys.ALIASES).stream())
            .map(SourceKeys::plainName)
            .anyMatch(SourceKeys.plainName(other)::equals);
  }

  /** Whether putting the old name back gives the very definition that the table was made from. */
  private static boolean isRenaming(ModelNode model, String old, String name, States states) {
    if (Edit.of(model, states) == Edit.NONE) {
      return false;
    }
    String undone =
        Definitions.text(model, states::identity)
            .replaceAll(
                "(?iU)(?<![\\w])" + Pattern.quote(name) + "(?![\\w])",
                Matcher.quoteReplacement(old));
    return states
        .get(model.ref())
        .published()
        .filter(table -> table.definition().equals(Definitions.hash(undone)))
        .isPresent();
  }
}
