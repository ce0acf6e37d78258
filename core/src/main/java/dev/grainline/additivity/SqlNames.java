package dev.grainline.additivity;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Rewrites the columns that an expression names. */
public final class SqlNames {
  private SqlNames() {}

  /** Replaces each unqualified name for which, in lower case, there is a replacement. */
  public static String replace(String sql, Function<String, Optional<String>> replacement) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Token name : in(sql, Grammar.WIDEST)) {
      Optional<String> other = replacement.apply(ColumnSets.of(name.text()));
      if (other.isPresent() && !sql.substring(0, name.from()).stripTrailing().endsWith(".")) {
        result.append(sql, copied, name.from()).append(other.get());
        copied = name.to();
      }
    }
    return result.append(sql, copied, sql.length()).toString();
  }

  /** The words that may be columns: no function, and no type of a literal or a cast. */
  static List<Token> in(String sql, Grammar grammar) {
    List<Token> tokens = Lexer.tokens(sql, grammar);
    List<Token> names = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token next = tokens.get(Math.min(i + 1, tokens.size() - 1));
      Token last = tokens.get(Math.max(i - 1, 0));
      if (tokens.get(i).isName()
          && !next.is("(")
          && next.kind() != Token.Kind.STRING
          && !last.is("as")
          && !last.is("::")) {
        names.add(tokens.get(i));
      }
    }
    return names;
  }
}
