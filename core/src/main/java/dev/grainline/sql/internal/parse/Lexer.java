package dev.grainline.sql.internal.parse;

import dev.grainline.sql.internal.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits SQL into tokens, in one pass. */
public final class Lexer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|?";
  private static final List<String> SYMBOLS =
      List.of(
          "<=>", ">>>", "<=", ">=", "<>", "!=", "==", "||", "->", "=>", "<<", ">>", "|>", "::",
          ":=");
  private static final int LONGEST_OPERATOR = 63;
  private static final String[] ASCII = new String[128];

  static {
    for (char c = 0; c < ASCII.length; c++) {
      ASCII[c] = String.valueOf(c).intern();
    }
  }

  private final String sql;
  private final char[] chars;
  private final Grammar grammar;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private Lexer(String sql, Grammar grammar) {
    this.sql = sql;
    this.chars = sql.toCharArray();
    this.grammar = grammar;
  }

  /** The tokens, without space and comments. The last is of the kind {@code END}. */
  public static List<Token> tokens(String sql, Grammar grammar) {
    Lexer lexer = new Lexer(sql, grammar);
    while (lexer.at < lexer.chars.length) {
      lexer.step();
    }
    lexer.tokens.add(new Token(Kind.END, "", "", sql.length(), sql.length()));
    return lexer.tokens;
  }

  private void step() {
    char c = chars[at];
    if (isSpace(c)) {
      at++;
    } else if (isWordStart(c)) {
      word();
    } else if (isDigit(c) || (c == '.' && isDigit(charAt(at + 1)) && !followsValue())) {
      number();
    } else if (c == '-' && charAt(at + 1) == '-') {
      while (at < chars.length && chars[at] != '\n' && chars[at] != '\r') {
        at++;
      }
    } else if (c == '/' && charAt(at + 1) == '*') {
      comment();
    } else if (c == '\'') {
      quoted(Kind.STRING, at, false);
    } else if (c == '"' || (c == '`' && grammar.has(Trait.BACKQUOTES))) {
      quoted(Kind.QUOTED_NAME, at, false);
    } else if (!(c == '$' && dollarQuoted()) && !(c == '{' && tag())) {
      symbol();
    }
  }

  private char charAt(int index) {
    return index < chars.length ? chars[index] : '\0';
  }

  private static boolean isSpace(char c) {
    return c <= ' '
        ? c == ' ' || (c >= '\t' && c <= '\r')
        : c > 127 && (Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B');
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordStart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c > 127 && !isSpace(c));
  }

  private boolean followsValue() {
    return at > 0 && (chars[at - 1] == ')' || chars[at - 1] == ']' || chars[at - 1] == '"');
  }

  private int endOfWord(int from, boolean takesDollars) {
    int end = from;
    for (char c = charAt(end); isWordStart(c) || isDigit(c) || (takesDollars && c == '$'); ) {
      c = charAt(++end);
    }
    return end;
  }

  private void word() {
    int end = endOfWord(at, grammar.has(Trait.DOLLAR_QUOTES));
    String text = sql.substring(at, end);
    String key = text.toLowerCase(Locale.ROOT);
    if (end == at + 1) {
      boolean isSpark = grammar.has(Trait.BACKQUOTES);
      if (charAt(end) == '\'' || (isSpark && charAt(end) == '"')) {
        boolean escapes = key.equals("e") && grammar.has(Trait.ESCAPE_STRINGS);
        if (escapes || "xbn".contains(key) || (isSpark && key.equals("r"))) {
          quoted(Kind.STRING, end, escapes);
          return;
        }
      } else if (key.equals("u") && sql.startsWith("&'", end)) {
        quoted(Kind.STRING, end + 1, false);
        return;
      } else if (key.equals("u") && sql.startsWith("&\"", end)) {
        add(Kind.SYMBOL, "u&", "u&", end + 1);
        return;
      }
    }
    add(Kind.WORD, text, key, end);
  }

  /** Letters that touch a number are part of it, as in {@code 0xFF}, {@code 1L} and {@code 1_0}. */
  private void number() {
    int end = at;
    while (isDigit(charAt(end)) || charAt(end) == '_') {
      end++;
    }
    if (charAt(end) == '.') {
      do {
        end++;
      } while (isDigit(charAt(end)) || charAt(end) == '_');
    }
    if ((charAt(end) == 'e' || charAt(end) == 'E')
        && (charAt(end + 1) == '+' || charAt(end + 1) == '-')
        && isDigit(charAt(end + 2))) {
      end += 2;
    }
    end = endOfWord(end, false);
    add(Kind.NUMBER, sql.substring(at, end), "", end);
  }

  private void comment() {
    int depth = 1;
    int end = at + 2;
    while (depth > 0 && end < chars.length) {
      if (chars[end] == '*' && charAt(end + 1) == '/') {
        depth--;
        end++;
      } else if (chars[end] == '/'
          && charAt(end + 1) == '*'
          && grammar.has(Trait.NESTED_COMMENTS)) {
        depth++;
        end++;
      }
      end++;
    }
    if (depth > 0) {
      unclosed();
    } else {
      at = end;
    }
  }

  private void quoted(Kind kind, int opener, boolean hasEscapes) {
    char mark = chars[opener];
    for (int end = opener + 1; end < chars.length; end++) {
      if ((hasEscapes && chars[end] == '\\') || (chars[end] == mark && charAt(end + 1) == mark)) {
        end++;
      } else if (chars[end] == mark) {
        String one = String.valueOf(mark);
        String text =
            kind == Kind.STRING
                ? sql.substring(at, end + 1)
                : sql.substring(opener + 1, end).replace(one.repeat(2), one);
        add(kind, text, "", end + 1);
        return;
      }
    }
    unclosed();
  }

  private boolean dollarQuoted() {
    int end = isDigit(charAt(at + 1)) ? at + 1 : endOfWord(at + 1, false);
    if (!grammar.has(Trait.DOLLAR_QUOTES) || charAt(end) != '$') {
      return false;
    }
    String mark = sql.substring(at, end + 1);
    int close = sql.indexOf(mark, end + 1);
    if (close < 0) {
      unclosed();
    } else {
      add(Kind.STRING, sql.substring(at, close + mark.length()), "", close + mark.length());
    }
    return true;
  }

  private boolean tag() {
    if (charAt(at + 1) != '{' || !isWordStart(charAt(at + 2))) {
      return false;
    }
    int end = endOfWord(at + 2, false);
    while (charAt(end) == '.' || charAt(end) == '-') {
      end = endOfWord(end + 1, false);
    }
    if (!sql.startsWith("}}", end)) {
      return false;
    }
    add(Kind.TAG, sql.substring(at + 2, end), "", end + 2);
    return true;
  }

  private void symbol() {
    int end = at + 1;
    boolean isOperator = OPERATOR_CHARACTERS.indexOf(chars[at]) >= 0;
    if (isOperator && grammar.has(Trait.FREE_OPERATORS)) {
      end = endOfOperator();
    } else if (isOperator || chars[at] == ':') {
      for (String symbol : SYMBOLS) {
        if (sql.startsWith(symbol, at)) {
          end = at + symbol.length();
          break;
        }
      }
    }
    String text =
        end == at + 1 && chars[at] < ASCII.length ? ASCII[chars[at]] : sql.substring(at, end);
    add(Kind.SYMBOL, text, text, end);
  }

  /** An operator ends with a sign only if it has a character that standard SQL lacks. */
  private int endOfOperator() {
    int end = at;
    boolean isStandard = true;
    while (end - at < LONGEST_OPERATOR
        && OPERATOR_CHARACTERS.indexOf(charAt(end)) >= 0
        && !sql.startsWith("--", end)
        && !sql.startsWith("/*", end)) {
      isStandard &= "+-*/<>=".indexOf(chars[end++]) >= 0;
    }
    while (isStandard && end > at + 1 && (chars[end - 1] == '+' || chars[end - 1] == '-')) {
      end--;
    }
    return end;
  }

  static boolean isOperator(Token token) {
    return token.kind() == Kind.SYMBOL && OPERATOR_CHARACTERS.indexOf(token.key().charAt(0)) >= 0;
  }

  private void unclosed() {
    add(Kind.UNCLOSED, sql.substring(at), "", chars.length);
  }

  private void add(Kind kind, String text, String key, int end) {
    tokens.add(new Token(kind, text, key, at, end));
    at = end;
  }
}
