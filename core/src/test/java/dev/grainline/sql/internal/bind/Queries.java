package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Grammar;
import java.util.List;

/** Binds queries over {@code t(a, b, c)} and {@code u(a, d)}; any other relation is open. */
final class Queries {
  static final Catalog CATALOG =
      (name, isTag) ->
          switch (name) {
            case "t", "ref.t" -> Relation.closed(name, List.of("a", "b", "c"));
            case "u" -> Relation.closed(name, List.of("a", "d"));
            default -> Relation.open(name);
          };

  private Queries() {}

  static Bound bind(String sql) {
    return Binder.query(sql, Grammar.DUCKDB, CATALOG);
  }
}
