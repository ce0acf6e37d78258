package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one Jinja expression. */
final class ExprParser {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|\\d+(?:\\.\\d+)?|\\w+|[=!<>]=|//|\\*\\*|\\S");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\'\"nt])");
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("or"),
          List.of("and"),
          List.of("not"),
          List.of("==", "!=", "<", ">", "<=", ">=", "in", "not"),
          List.of("+", "-"),
          List.of("~"),
          List.of("*", "/", "//", "%"));
  private static final int NEGATION = 2;
  private static final int MOST_TOKENS = 20_000;
  private static final int DEEPEST = 50;

  private final List<String> tokens;
  private int at;
  private int depth;

  private ExprParser(String text) {
    tokens = TOKEN.matcher(text).results().map(java.util.regex.MatchResult::group).toList();
  }

  static Expr parse(String text) {
    ExprParser parser = new ExprParser(text);
    return Untranslatable.attempt(
            () -> {
              Untranslatable.require(parser.tokens.size() < MOST_TOKENS);
              return parser.expression();
            })
        .filter(unused -> parser.at == parser.tokens.size())
        .orElseGet(Expr.Unread::new);
  }

  private Expr expression() {
    Untranslatable.require(++depth < DEEPEST);
    Expr value = binary(0);
    if (take("if")) {
      Expr condition = binary(0);
      value =
          operation(
              "if",
              condition,
              value,
              take("else") ? expression() : new Expr.Literal(new Value.Chars("")));
    }
    depth--;
    return value;
  }

  private Expr binary(int level) {
    if (level == LEVELS.size()) {
      return filtered(
          take("-")
              ? operation("-", new Expr.Literal(new Value.Numeric("0")), postfix(primary()))
              : postfix(primary()));
    }
    if (level == NEGATION) {
      return take("not") ? operation("not", binary(level)) : binary(level + 1);
    }
    Expr left = binary(level + 1);
    for (int count = 0; LEVELS.get(level).contains(peek()); count++) {
      Untranslatable.require(count < DEEPEST * 4);
      String operator = next();
      if (operator.equals("not")) {
        Untranslatable.require(take("in"));
        left = operation("not", operation("in", left, binary(level + 1)));
      } else {
        left = operation(operator, left, binary(level + 1));
      }
    }
    return left;
  }

  private Expr filtered(Expr start) {
    Expr value = start;
    while (peek().equals("|") || peek().equals("is")) {
      String kind = next().equals("|") ? "|" : "is ";
      boolean isNegated = take("not");
      String name = next().toLowerCase(Locale.ROOT);
      List<Expr> operands = new ArrayList<>(List.of(value));
      if (take("(")) {
        Expr.Call call = call(value);
        Untranslatable.require(call.named().isEmpty());
        operands.addAll(call.arguments());
      }
      value = new Expr.Operation(kind + name, operands);
      value = isNegated ? operation("not", value) : value;
    }
    return value;
  }

  private Expr postfix(Expr start) {
    Expr value = start;
    while (true) {
      if (take(".")) {
        value = new Expr.Field(value, next());
      } else if (take("(")) {
        value = call(value);
      } else if (take("[")) {
        Expr index = expression();
        Untranslatable.require(take("]"));
        value =
            index instanceof Expr.Literal key && key.value() instanceof Value.Chars name
                ? new Expr.Field(value, name.raw())
                : operation("[]", value, index);
      } else {
        return value;
      }
    }
  }

  private Expr.Call call(Expr function) {
    List<Expr> arguments = new ArrayList<>();
    Map<String, Expr> named = new LinkedHashMap<>();
    until(
        ")",
        () -> {
          if (at + 1 < tokens.size() && tokens.get(at + 1).equals("=")) {
            String name = next();
            at++;
            named.put(name, expression());
          } else {
            arguments.add(expression());
          }
        });
    return new Expr.Call(function, arguments, named);
  }

  private Expr primary() {
    String token = next();
    if (token.equals("(") || token.equals("[")) {
      List<Expr> items = new ArrayList<>();
      until(token.equals("(") ? ")" : "]", () -> items.add(expression()));
      return token.equals("(") && items.size() == 1 && !tokens.get(at - 2).equals(",")
          ? items.get(0)
          : new Expr.Items(items);
    }
    if (token.equals("{")) {
      Map<String, Expr> entries = new LinkedHashMap<>();
      until(
          "}",
          () -> {
            if (!(expression() instanceof Expr.Literal key) || !take(":")) {
              throw new Untranslatable();
            }
            entries.put(key.value().raw(), expression());
          });
      return new Expr.Entries(entries);
    }
    if (token.length() > 1 && (token.startsWith("'") || token.startsWith("\""))) {
      return new Expr.Literal(
          new Value.Chars(
              ESCAPE
                  .matcher(token.substring(1, token.length() - 1))
                  .replaceAll(
                      found -> Matcher.quoteReplacement(found.group().translateEscapes()))));
    }
    Untranslatable.require(token.matches("[\\w.]+"));
    return switch (token) {
      case "true", "True", "false", "False" -> new Expr.Literal(Value.infer(token));
      case "none", "None" -> new Expr.Literal(new Value.Null());
      default ->
          Character.isDigit(token.charAt(0))
              ? new Expr.Literal(new Value.Numeric(token))
              : new Expr.Name(token);
    };
  }

  private void until(String closer, Runnable item) {
    while (!take(closer)) {
      item.run();
      Untranslatable.require(take(",") || peek().equals(closer));
    }
  }

  private static Expr operation(String operator, Expr... operands) {
    return new Expr.Operation(operator, List.of(operands));
  }

  private String peek() {
    return at < tokens.size() ? tokens.get(at) : "";
  }

  private String next() {
    Untranslatable.require(at < tokens.size());
    return tokens.get(at++);
  }

  private boolean take(String token) {
    boolean isNext = peek().equals(token);
    at += isNext ? 1 : 0;
    return isNext;
  }
}
