package dev.grainline.additivity;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Trees;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rewrites the columns that an expression names. */
public final class SqlNames {
  private SqlNames() {}

  /** Replaces each unqualified name for which, in lower case, there is a replacement. */
  public static String replace(String sql, Function<String, Optional<String>> replacement) {
    List<Name> names =
        Trees.all(Term.of(sql).tree()).stream()
            .flatMap(
                node ->
                    node instanceof Expr.Column column
                        ? Stream.of(column.parts().get(0))
                        : Stream.empty())
            .distinct()
            .sorted(Comparator.comparingInt(name -> name.range().from()))
            .toList();
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Name name : names) {
      Optional<String> other = replacement.apply(ColumnSets.of(name.text()));
      if (other.isPresent()) {
        result.append(sql, copied, name.range().from()).append(other.get());
        copied = name.range().to();
      }
    }
    return result.append(sql, copied, sql.length()).toString();
  }
}
