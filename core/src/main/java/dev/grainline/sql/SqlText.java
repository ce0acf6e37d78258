package dev.grainline.sql;

import static dev.grainline.sql.internal.parse.Token.Kind.END;
import static dev.grainline.sql.internal.parse.Token.Kind.UNCLOSED;
import static java.util.stream.Collectors.joining;

import dev.grainline.internal.Internal;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Small operations on SQL text that tell code from literals and comments. */
public final class SqlText {
  /** What a token is. */
  public enum Kind {
    SPACE,
    COMMENT,
    STRING,
    QUOTED_NAME,
    WORD,
    SYMBOL
  }

  /** A piece of the text, which starts at {@code offset}. */
  public record Token(Kind kind, String text, int offset) {
    public boolean isCode() {
      return kind != Kind.SPACE && kind != Kind.COMMENT;
    }
  }

  private SqlText() {}

  /** The pieces that {@link #normalize} reads. A comment ends at its first closing mark. */
  public static List<Token> tokens(String sql) {
    return FormatOneScanner.tokens(sql);
  }

  /**
   * The text with comments, layout and the case of keywords and bare names taken out, as the hashes
   * of format 1 have it. Queries that differ in meaning can give the same text.
   */
  public static String normalize(String sql) {
    return tokens(withoutTerminator(sql)).stream()
        .filter(Token::isCode)
        .map(t -> t.kind() == Kind.WORD ? t.text().toLowerCase(Locale.ROOT) : t.text())
        .collect(joining(" "));
  }

  /** The statement without the semicolon at its end, so that it can be a subquery. */
  public static String withoutTerminator(String sql) {
    return sql.indexOf(';') < 0 ? sql : withoutTerminator(sql, grammarOf(sql));
  }

  /** The same, where the engine is known. */
  @Internal
  public static String withoutTerminator(String sql, Grammar grammar) {
    if (sql.indexOf(';') < 0) {
      return sql;
    }
    var tokens = Lexer.tokens(sql, grammar);
    int end = tokens.size() - 1;
    while (end > 0 && tokens.get(end - 1).is(";")) {
      end--;
    }
    return sql.substring(0, tokens.get(end).from());
  }

  /** The statements between semicolons, without empty ones. A text with at most one stays whole. */
  @Internal
  public static List<String> statements(String sql, Grammar grammar) {
    if (sql.indexOf(';') < 0) {
      return List.of(sql);
    }
    List<String> statements = new ArrayList<>();
    int start = 0;
    int depth = 0;
    boolean hasCode = false;
    for (var token : Lexer.tokens(sql, grammar)) {
      if (token.kind() == END || (token.is(";") && depth == 0)) {
        if (hasCode) {
          statements.add(sql.substring(start, token.from()));
        }
        start = token.to();
        hasCode = false;
      } else {
        hasCode = true;
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      }
    }
    return statements.size() > 1 ? statements : List.of(sql);
  }

  /** The names, in lower case, that an expression may use as columns. */
  public static Set<String> names(String expression) {
    var tokens = Lexer.tokens(expression, grammarOf(expression));
    Set<String> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size() - 1; i++) {
      var token = tokens.get(i);
      boolean isCall = !token.key().isEmpty() && tokens.get(i + 1).is("(");
      if (token.isName() && !isCall && !token.text().isEmpty()) {
        names.add(token.text().toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  /** Indents every line by two spaces, except the lines inside a literal. */
  public static String indent(String sql) {
    if (!mayQuoteAcrossLines(sql)) {
      return "  " + sql.replace("\n", "\n  ");
    }
    StringBuilder out = new StringBuilder(sql.length() + sql.length() / 8).append("  ");
    int copied = 0;
    for (var token : Lexer.tokens(sql, grammarOf(sql))) {
      out.append(sql.substring(copied, token.from()).replace("\n", "\n  "))
          .append(sql, token.from(), token.to());
      copied = token.to();
    }
    return out.toString();
  }

  /** Rules out most generated SQL, which is indented once for each query around it. */
  private static boolean mayQuoteAcrossLines(String sql) {
    if (sql.indexOf('$') >= 0 || sql.indexOf('\\') >= 0 || sql.contains("/*")) {
      return true;
    }
    char open = 0;
    for (int at = 0; at < sql.length(); at++) {
      char c = sql.charAt(at);
      if (open == 0 ? c == '\'' || c == '"' : c == open) {
        open = open == 0 ? c : 0;
      } else if (open != 0 && (c == '\n' || c == '\r')) {
        return true;
      }
    }
    return false;
  }

  /** With no engine to ask, comments nest, unless that would leave something unclosed. */
  private static Grammar grammarOf(String sql) {
    if (sql.indexOf("/*") == sql.lastIndexOf("/*")) {
      return Grammar.WIDEST;
    }
    return Lexer.tokens(sql, Grammar.WIDEST).stream().anyMatch(token -> token.kind() == UNCLOSED)
        ? Grammar.PLAINEST
        : Grammar.WIDEST;
  }
}
