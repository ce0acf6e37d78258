package dev.grainline.sql.internal.parse;

import dev.grainline.sql.internal.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parser's place among the tokens, and the first obstacle that it met. */
final class Cursor {
  private static final int DEEPEST = 150;

  /** The words that are neither a bare column nor a bare alias. */
  private static final Set<String> RESERVED =
      Set.of(
          ("select from where group having order union intersect except on using join inner cross"
                  + " natural as when then else end and or for into with distinct")
              .split(" "));

  /** Those that some engine takes as a column or a function, but that are no bare alias. */
  private static final Set<String> NO_ALIAS =
      Set.of(
          "limit offset fetch window left right full outer lateral tablesample not is in null"
              .split(" "));

  private static final Set<String> CLAUSES =
      Set.of(
          "select from where group having window qualify order limit offset union intersect except"
              .split(" "));

  final Grammar grammar;
  private final String sql;
  private final List<Token> tokens;

  /** For each opening bracket, the index of its closer, or else of the last token. */
  private final int[] closers;

  private Token token;
  private int at;
  private int depth;
  private int deepest;
  private int wraps;
  private long steps;
  private @Nullable Obstacle obstacle;

  Cursor(String sql, Grammar grammar) {
    this.sql = sql;
    this.grammar = grammar;
    this.tokens = Lexer.tokens(sql, grammar);
    this.token = tokens.get(0);
    this.closers = new int[tokens.size()];
    int[] open = new int[tokens.size()];
    int count = 0;
    for (int i = 0; i < closers.length; i++) {
      Token each = tokens.get(i);
      closers[i] = i;
      char symbol = each.kind() == Kind.SYMBOL ? each.key().charAt(0) : ' ';
      if (symbol == '(' || symbol == '[' || symbol == '{') {
        open[count++] = i;
        closers[i] = closers.length - 1;
      } else if (count > 0 && (symbol == ')' || symbol == ']' || symbol == '}')) {
        closers[open[--count]] = i;
      }
    }
  }

  Token peek() {
    steps++;
    return token;
  }

  Token peek(int ahead) {
    steps++;
    return tokens.get(Math.min(at + ahead, closers.length - 1));
  }

  /** How far ahead the token is that follows the one {@code ahead}, and what that one brackets. */
  int past(int ahead) {
    return closers[Math.min(at + ahead, closers.length - 1)] + 1 - at;
  }

  Token next() {
    Token taken = peek();
    moveTo(at + 1);
    return taken;
  }

  private void moveTo(int index) {
    at = Math.min(index, closers.length - 1);
    token = tokens.get(at);
  }

  boolean isAtEnd() {
    return token.kind() == Kind.END;
  }

  boolean is(String key) {
    return peek().is(key);
  }

  boolean is(String first, String second) {
    return is(first) && peek(1).is(second);
  }

  boolean take(String key) {
    boolean found = is(key);
    if (found) {
      moveTo(at + 1);
    }
    return found;
  }

  boolean take(String first, String second) {
    boolean found = is(first, second);
    if (found) {
      moveTo(at + 2);
    }
    return found;
  }

  /** Takes a word that is a keyword only for some engines. */
  boolean takeKeyword(String word) {
    return is(word) && grammar.hasKeyword(word) && take(word);
  }

  void expect(String key) {
    if (!take(key)) {
      unexpected();
    }
  }

  /** Takes an opening parenthesis, and gives what {@link #close} needs. */
  int open() {
    return open("(");
  }

  int open(String bracket) {
    int closer = is(bracket) ? closers[at] : -1;
    expect(bracket);
    return closer;
  }

  void close(int closer) {
    close(closer, ")");
  }

  /** Takes the closing bracket, passing over whatever could not be read before it. */
  void close(int closer, String bracket) {
    if (at != closer || !is(bracket)) {
      unexpected();
    }
    if (closer >= at && closer < closers.length - 1) {
      moveTo(closer + 1);
    }
  }

  /** Takes a token and all that it brackets, and gives them with their layout taken out. */
  String takeRaw() {
    StringBuilder text = new StringBuilder();
    int last = closers[at];
    if (last == closers.length - 1) {
      unexpected();
    }
    for (int i = at; i <= last; i++) {
      Token each = tokens.get(i);
      if (i > at && each.kind() != Kind.SYMBOL && tokens.get(i - 1).kind() != Kind.SYMBOL) {
        text.append(' ');
      }
      text.append(sql, each.from(), each.to());
      steps++;
    }
    moveTo(last + 1);
    return text.toString();
  }

  boolean isAtClause() {
    return isAtEnd()
        || is(")")
        || is(";")
        || (CLAUSES.contains(token.key()) && !peek(1).is(",") && !peek(1).is("as"));
  }

  /** Takes a comma, and tells whether the list goes on after it. */
  boolean takesMore() {
    return take(",") && !(grammar.has(Trait.TRAILING_COMMAS) && isAtClause());
  }

  /** After an obstacle, goes on to the next comma or clause. */
  void recover() {
    while (obstacle != null && !is(",") && !isAtClause()) {
      moveTo(closers[at] + 1);
    }
  }

  boolean isAtName() {
    return token.isName() && !RESERVED.contains(token.key());
  }

  boolean isAtBareAlias() {
    return isAtName() && !NO_ALIAS.contains(token.key()) && !grammar.hasKeyword(token.key());
  }

  /** Whether a query starts so far ahead, without a parenthesis. */
  boolean isQuery(int ahead) {
    Token first = peek(ahead);
    return switch (first.key()) {
      case "select", "with", "from" -> true;
      case "values" ->
          peek(ahead + 1).is("(")
              || (peek(ahead + 1).kind() != Kind.SYMBOL && !peek(ahead + 1).is("as"));
      case "table" -> peek(ahead + 1).isName() || peek(ahead + 1).kind() == Kind.TAG;
      case "pivot", "unpivot" -> grammar.hasKeyword(first.key());
      default -> false;
    };
  }

  /** Whether the parentheses here hold a query, and not something that merely starts with one. */
  boolean isAtSubquery() {
    for (int ahead = 0; ahead < DEEPEST && peek(ahead).is("("); ahead++) {
      if (isQuery(ahead + 1)) {
        return true;
      }
      switch (peek(past(ahead + 1)).key()) {
        case ")", "union", "intersect", "except", "minus", "order", "limit", "offset", "fetch" -> {}
        default -> {
          return false;
        }
      }
    }
    return false;
  }

  /** Takes a name, which may be a keyword, or a string where an engine takes that for one. */
  Name name() {
    if (token.kind() == Kind.STRING && token.text().charAt(0) == '\'') {
      Token string = next();
      String text = string.text().substring(1, string.text().length() - 1).replace("''", "'");
      return new Name(text, true, string.range());
    }
    if (!token.isName()) {
      unexpected();
      return new Name("", false, new Range(end(), end()));
    }
    Token name = next();
    return new Name(name.text(), name.kind() == Kind.QUOTED_NAME, name.range());
  }

  /** Takes names in parentheses. */
  List<Name> names() {
    List<Name> names = new ArrayList<>();
    int closer = open();
    do {
      names.add(name());
    } while (take(",") && !is(")"));
    close(closer);
    return names;
  }

  int start() {
    return token.from();
  }

  /** Where the last token that was taken ends. */
  int end() {
    return at == 0 ? 0 : tokens.get(at - 1).to();
  }

  Range since(int start) {
    return new Range(Math.min(start, end()), end());
  }

  boolean isOnNewLine() {
    for (int i = end(); i < start(); i++) {
      if (sql.charAt(i) == '\n') {
        return true;
      }
    }
    return false;
  }

  /** Goes a level down. If that is too deep it gives up on the whole text, and says so. */
  boolean enter() {
    if (depth == DEEPEST) {
      tooDeep();
      return false;
    }
    deepest = Math.max(deepest, ++depth);
    return true;
  }

  void leave() {
    depth--;
  }

  /** Notes that a loop put a node above one that was already read. */
  void wrapped() {
    wraps++;
  }

  /** No level of the parser's recursion adds more than eight nodes to a tree's height. */
  boolean mayBeTall() {
    return 8 * deepest + wraps > Parser.TALLEST;
  }

  void tooDeep() {
    refuse("it is nested too deeply");
    moveTo(closers.length);
  }

  void unexpected() {
    if (obstacle == null) {
      String text = sql.substring(token.from(), Math.min(token.to(), token.from() + 30));
      refuse(
          switch (token.kind()) {
            case END -> "it ends too soon";
            case UNCLOSED -> "a quote or a comment is never closed";
            default -> "\"" + text + "\" is not expected here";
          });
    }
  }

  void refuse(String reason) {
    if (obstacle == null) {
      obstacle = new Obstacle(reason, token.range());
    }
  }

  @Nullable Obstacle obstacle() {
    return obstacle;
  }

  List<Token> tokens() {
    return tokens;
  }

  long steps() {
    return steps;
  }
}
