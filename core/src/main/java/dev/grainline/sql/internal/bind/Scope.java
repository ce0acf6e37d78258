package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Name;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One layer of names, and through {@link #outer} those behind it. */
final class Scope {
  /** What a layer holds. */
  enum Kind {
    COLUMNS,
    /** The aliases of a SELECT, which are tried after its columns. */
    ALIASES,
    /** The same, in a clause where engines differ on which of the two comes first. */
    RIVAL_ALIASES,
    LAMBDA
  }

  final Kind kind;
  final Entries entries;
  final List<Source> sources;
  final int depth;
  final @Nullable Scope outer;

  /** Whether a name was found here, or may be here. */
  boolean isRead;

  Scope(Kind kind, Entries entries, List<Source> sources, int depth, @Nullable Scope outer) {
    this.kind = kind;
    this.entries = entries;
    this.sources = sources;
    this.depth = depth;
    this.outer = outer;
  }

  /** The same columns, with aliases behind them. */
  Scope withAliases(Kind rank, Entries aliases) {
    return new Scope(
        kind, entries, sources, depth, new Scope(rank, aliases, List.of(), depth, outer));
  }

  /** The relations here that a qualifier names. */
  List<Source> sources(List<Name> parts, int index) {
    List<Source> found = new ArrayList<>(1);
    for (Source source : sources) {
      if ((index == 0 || source.takesSchema())
          && source.name().equalsIgnoreCase(parts.get(index).text())) {
        found.add(source);
      }
    }
    if (found.isEmpty()) {
      for (Source source : sources) {
        for (String name : source.tagNames()) {
          if (name.equalsIgnoreCase(parts.get(index).text())) {
            found.add(source);
            break;
          }
        }
      }
    }
    return found;
  }

  /** Whether a relation that is no tag has this name in a layer behind this one. */
  boolean hidesRelation(Name name) {
    for (Scope layer = outer; layer != null; layer = layer.outer) {
      for (Source source : layer.sources) {
        if (source.tagNames().isEmpty() && source.name().equalsIgnoreCase(name.text())) {
          return true;
        }
      }
    }
    return false;
  }
}
