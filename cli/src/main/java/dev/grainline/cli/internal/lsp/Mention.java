package dev.grainline.cli.internal.lsp;

import dev.grainline.sql.SqlType;
import java.util.Optional;

/** A column's name where it is written. */
record Mention(Stretch at, Symbol symbol, Role role, Optional<SqlType> type) {
  /** What the text does with the name. */
  enum Role {
    /** It makes the name: an alias, or a key of {@code select} or of a computed column. */
    DEFINES,
    /** It selects an input's column with no alias, and so passes its name on. */
    PASSES,
    /** It lists the column under {@code columns}. */
    DESCRIBES,
    READS
  }
}
