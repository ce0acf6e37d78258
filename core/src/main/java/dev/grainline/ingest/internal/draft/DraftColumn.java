package dev.grainline.ingest.internal.draft;

import dev.grainline.ingest.internal.value.TypeGuess;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a draft has found of one column, and its line. */
final class DraftColumn {
  final TypeGuess guess = new TypeGuess();
  final Set<String> aliases = new TreeSet<>();
  private @Nullable SqlType stored;
  private boolean hasBytes;
  private @Nullable String misfit;

  /** Notes the type that a file gives the column. */
  void meet(Column own, SqlType type) {
    stored =
        stored == null || type.holds(stored)
            ? type
            : stored.holds(type) ? stored : SqlType.Simple.VARCHAR;
    hasBytes |= own.stored().toString().matches("(?s).*\\bblob\\b.*");
  }

  /** Makes the column text, for a reason; false if it is that already. */
  boolean keepAsText(String reason) {
    boolean changes = type() != SqlType.Simple.VARCHAR;
    misfit = changes ? "not " + type() + ": " + reason : misfit;
    return changes;
  }

  SqlType type() {
    return misfit != null ? SqlType.Simple.VARCHAR : stored != null ? stored : guess.type();
  }

  /** What follows the column's name. */
  String yaml() {
    SqlType type = type();
    boolean isSpelled = SqlType.parse(type.toString()).equals(Optional.of(type));
    boolean isTyped = misfit != null || (isSpelled && !hasBytes);
    List<String> keys = new ArrayList<>();
    if (type.isTemporal()) {
      guess.format().ifPresent(format -> keys.add("format: \"" + format + "\""));
    }
    if (!aliases.isEmpty()) {
      keys.add("aliases: " + aliases.stream().map(DraftText::scalar).toList());
    }
    String bare =
        type.toString().matches("[\\w(), ]+") ? type.toString() : DraftText.scalar(type.toString());
    if (isTyped && !keys.isEmpty()) {
      keys.add(0, "type: " + DraftText.scalar(type.toString()));
    }
    return (isTyped && keys.isEmpty() ? bare : "{" + String.join(", ", keys) + "}")
        + comment().map(text -> "  # " + DraftText.oneLine(text)).orElse("");
  }

  private Optional<String> comment() {
    if (misfit != null) {
      return Optional.of(misfit);
    }
    if (hasBytes) {
      return Optional.of("bytes, read as hex digits; if they are text, give the column a type");
    }
    return stored == null ? guess.doubt() : Optional.empty();
  }
}
