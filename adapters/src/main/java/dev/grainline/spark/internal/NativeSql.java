package dev.grainline.spark.internal;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Respells the standard SQL that Spark reads otherwise: quoted names, text, {@code ARRAY[…]} and
 * the names of some types. Settings could change part of that, but only for this session, and a
 * view's text is read under the settings of whoever queries it.
 */
final class NativeSql {
  private static final Pattern ZONED = Pattern.compile("(?s)'[^:]*:[\\d:.]*\\s*[A-Za-z+-].*");

  private static final Set<String> NESTED = Set.of("array", "map", "struct");

  /** By the words of each, the longest first. */
  private static final List<Map.Entry<String, String>> TYPES =
      List.of(
          Map.entry("timestamp without time zone", "timestamp_ntz"),
          Map.entry("timestamp with time zone", "timestamp_ltz"),
          Map.entry("double precision", "double"),
          Map.entry("timestamptz", "timestamp_ltz"),
          Map.entry("timestamp", "timestamp_ntz"),
          Map.entry("varchar", "string"));

  private final String sql;
  private final List<Token> tokens;
  private final StringBuilder out;

  /** The word before each bracket that is open. */
  private final Deque<String> callers = new ArrayDeque<>();

  /** How many angle brackets of a cast's type are open. */
  private int angles;

  private NativeSql(String sql) {
    this.sql = sql;
    this.tokens = Lexer.tokens(sql, Grammar.SPARK);
    this.out = new StringBuilder(sql.length() + sql.length() / 8);
  }

  /**
   * The statement as Spark has it by default.
   *
   * @throws SQLException if a text, a name or a comment has no end
   */
  static String of(String sql) throws SQLException {
    NativeSql writer = new NativeSql(sql);
    for (int at = 0; at < writer.tokens.size(); ) {
      if (writer.tokens.get(at).kind() == Token.Kind.UNCLOSED) {
        throw new SQLException(
            "a text, a name or a comment has no end; inside a text, write a quote as two", "42601");
      }
      at += writer.write(at);
    }
    return writer.out.toString();
  }

  static String name(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** Writes the token at a position with what is before it, and tells how many it has used. */
  private int write(int at) {
    Token token = tokens.get(at);
    String before = at == 0 ? "" : tokens.get(at - 1).key();
    // To Spark, a backslash at the end of a comment joins the next line to it.
    out.append(
        sql.substring(at == 0 ? 0 : tokens.get(at - 1).to(), token.from())
            .replace("\\\n", "\\ \n"));
    if (token.kind() == Token.Kind.QUOTED_NAME) {
      out.append(name(token.text()));
    } else if (token.kind() == Token.Kind.STRING && token.text().startsWith("'")) {
      String text = token.text().substring(1, token.text().length() - 1);
      out.append('\'')
          .append(text.replace("\\", "\\\\").replace("''", "\\'").replace("${", "$\\{"))
          .append('\'');
    } else if (token.is("(") || token.is("[")) {
      boolean isArray =
          token.is("[") && before.equals("array") && (at < 2 || !tokens.get(at - 2).is("."));
      callers.push(token.is("(") || isArray ? before : "");
      out.append(isArray ? "(" : token.text());
    } else if (token.is(")") || token.is("]")) {
      out.append(Objects.equals(callers.poll(), "array") ? ")" : token.text());
    } else if (token.kind() == Token.Kind.WORD) {
      return word(at);
    } else {
      if (token.is("<") && NESTED.contains(before) && (angles > 0 || isCastsType(at - 1))) {
        angles++;
      } else if (angles > 0 && token.text().startsWith(">")) {
        angles -= (int) token.text().chars().filter(each -> each == '>').count();
      }
      out.append(sql, token.from(), token.to());
    }
    return 1;
  }

  /** Whether the type of a cast starts at a position. */
  private boolean isCastsType(int at) {
    String before = at == 0 ? "" : tokens.get(at - 1).key();
    return before.equals("::")
        || (before.equals("as")
            && Set.of("cast", "try_cast").contains(Objects.toString(callers.peek())));
  }

  private int word(int at) {
    Token token = tokens.get(at);
    Token next = tokens.get(at + 1);
    boolean isCast = isCastsType(at);
    boolean isLiteral =
        next.kind() == Token.Kind.STRING
            && token.key().startsWith("timestamp")
            && !ZONED.matcher(next.text()).matches();
    boolean isWhole =
        isCast || isLiteral || (token.is("timestamptz") && next.kind() == Token.Kind.STRING);
    if (isWhole || angles > 0) {
      for (Map.Entry<String, String> type : TYPES) {
        List<String> words = List.of(type.getKey().split(" ", -1));
        int end = at + words.size();
        if (end < tokens.size()
            && (isWhole ? !tokens.get(end).is("(") : endsMember(tokens.get(end)))
            && tokens.subList(at, end).stream().map(Token::key).toList().equals(words)) {
          out.append(type.getValue());
          return words.size();
        }
      }
    }
    out.append(token.text());
    return 1;
  }

  /** Whether it follows a member's type, and not a field's name, which may be the same word. */
  private static boolean endsMember(Token next) {
    return next.is(",") || next.is("not") || next.is("comment") || next.text().startsWith(">");
  }
}
