package dev.grainline.cli.internal.lsp;

import dev.grainline.model.Ref;
import java.util.Locale;

/** What a name in SQL or YAML stands for. */
sealed interface Symbol {
  /**
   * A column of a source or a model, or of a model's rows on their way through it; in lower case.
   */
  record OfRelation(Ref relation, String name) implements Symbol {
    public OfRelation {
      name = name.toLowerCase(Locale.ROOT);
    }
  }

  /** An alias that only its own query sees. */
  record Local(Stretch alias) implements Symbol {}
}
