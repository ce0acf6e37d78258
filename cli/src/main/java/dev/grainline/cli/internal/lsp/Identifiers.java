package dev.grainline.cli.internal.lsp;

import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.List;

/** Which names SQL takes with no quotes. */
final class Identifiers {
  private Identifiers() {}

  /** Whether the name alone reads as a column: a keyword does not. */
  static boolean isPlain(String name, Grammar grammar) {
    return name.matches("[\\p{L}_][\\p{L}\\p{N}_]*")
        && Binder.query(
                    "select " + name + " from t",
                    grammar,
                    (table, isTag) -> Relation.closed(table, List.of(name)))
                .references()
                .size()
            == 1;
  }
}
