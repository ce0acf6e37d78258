package dev.grainline.sql;

import dev.grainline.sql.SqlText.Kind;
import dev.grainline.sql.SqlText.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits SQL as the hashes of format 1 take it. Ledgers hold those hashes, so it must stay as it
 * is, although it knows no nested comment.
 */
final class FormatOneScanner {
  private static final String OPERATORS = "<>=!|:&~^";
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([A-Za-z_]\\w*)?\\$");

  private FormatOneScanner() {}

  static List<Token> tokens(String sql) {
    List<Token> tokens = new ArrayList<>();
    for (int at = 0; at < sql.length(); ) {
      Token token = tokenAt(sql, at);
      tokens.add(token);
      at += token.text().length();
    }
    return tokens;
  }

  private static Token tokenAt(String sql, int at) {
    char c = sql.charAt(at);
    if (Character.isWhitespace(c)) {
      return run(Kind.SPACE, sql, at, Character::isWhitespace);
    } else if (sql.startsWith("--", at)) {
      return run(Kind.COMMENT, sql, at, next -> next != '\n');
    } else if (sql.startsWith("/*", at)) {
      return through(Kind.COMMENT, sql, at, at + 2, "*/");
    } else if (c == '\'' || c == '"') {
      return quoted(c == '"' ? Kind.QUOTED_NAME : Kind.STRING, sql, at, at);
    } else if (isEscapeString(sql, at)) {
      return quoted(Kind.STRING, sql, at, at + 1);
    } else if (isWordPart(c)) {
      return run(Kind.WORD, sql, at, FormatOneScanner::isWordPart);
    } else if (OPERATORS.indexOf(c) >= 0) {
      return run(Kind.SYMBOL, sql, at, next -> OPERATORS.indexOf(next) >= 0);
    } else if (c == '$') {
      Matcher tag = DOLLAR_QUOTE.matcher(sql).region(at, sql.length());
      if (tag.lookingAt()) {
        return through(Kind.STRING, sql, at, tag.end(), tag.group());
      }
    }
    return new Token(Kind.SYMBOL, String.valueOf(c), at);
  }

  private static boolean isEscapeString(String sql, int at) {
    return at + 1 < sql.length()
        && sql.charAt(at + 1) == '\''
        && "Ee".indexOf(sql.charAt(at)) >= 0
        && (at == 0 || !isWordPart(sql.charAt(at - 1)));
  }

  private static boolean isWordPart(int c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  private static Token run(Kind kind, String sql, int at, IntPredicate part) {
    int end = at + 1;
    while (end < sql.length() && part.test(sql.charAt(end))) {
      end++;
    }
    return new Token(kind, sql.substring(at, end), at);
  }

  private static Token through(Kind kind, String sql, int at, int from, String closer) {
    int close = sql.indexOf(closer, from);
    return new Token(
        kind, sql.substring(at, close < 0 ? sql.length() : close + closer.length()), at);
  }

  private static Token quoted(Kind kind, String sql, int at, int opener) {
    char mark = sql.charAt(opener);
    int end = opener + 1;
    while (end < sql.length()) {
      char c = sql.charAt(end++);
      if (c == '\\' && opener > at) {
        end++;
      } else if (c == mark) {
        if (end == sql.length() || sql.charAt(end) != mark) {
          break;
        }
        end++;
      }
    }
    return new Token(kind, sql.substring(at, Math.min(end, sql.length())), at);
  }
}
