package dev.grainline.sql.internal.bind;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A bound part of FROM.
 *
 * @param columns those that a bare name or a bare star finds
 */
record Joined(Rel rel, Entries columns, List<Source> sources) {
  static Joined of(Rel rel, String name, boolean takesSchema, Set<String> shapedBy) {
    return of(rel, name, takesSchema, shapedBy, List.of());
  }

  static Joined of(
      Rel rel, String name, boolean takesSchema, Set<String> shapedBy, List<String> tagNames) {
    Entries columns = Entries.of(rel.columns(), name);
    return new Joined(
        rel, columns, List.of(new Source(name, takesSchema, columns, shapedBy, tagNames)));
  }

  Scope scope(int depth, @Nullable Scope outer) {
    return new Scope(Scope.Kind.COLUMNS, columns, sources, depth, outer);
  }

  Set<String> shapedBy() {
    Set<String> inputs = new LinkedHashSet<>();
    sources.forEach(source -> inputs.addAll(source.shapedBy()));
    return inputs;
  }
}
