package dev.grainline.additivity;

import dev.grainline.sql.SqlText;
import java.util.Optional;
import java.util.function.Function;

/** Rewrites the columns that an expression names. */
public final class SqlNames {
  private SqlNames() {}

  /** Replaces each unqualified name for which, in lower case, there is a replacement. */
  public static String replace(String sql, Function<String, Optional<String>> replacement) {
    Tokens code = Tokens.of(sql);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < code.size(); i++) {
      Optional<String> other =
          code.text(i - 1).equals(".") ? Optional.empty() : code.name(i).flatMap(replacement);
      if (other.isPresent()) {
        SqlText.Token token = code.all().get(i);
        result.append(sql, copied, token.offset()).append(other.get());
        copied = token.offset() + token.text().length();
      }
    }
    return result.append(sql, copied, sql.length()).toString();
  }
}
