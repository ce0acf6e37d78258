package dev.grainline.sql.internal.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads operators, by precedence. */
final class ExpressionParser {
  private static final int ARROW = 1;
  private static final int OR = 2;
  private static final int AND = 3;
  private static final int NOT = 4;
  private static final int IS = 5;
  private static final int COMPARISON = 6;
  private static final int PREDICATE = 7;
  private static final int OPERATOR = 8;
  private static final int ZONE = 20;
  private static final int COLLATE = 21;
  private static final int SIGN = 22;
  private static final Set<String> RUNS = Set.of("and", "or", "+", "*", "||");

  private final Parser parser;
  private final Cursor in;

  ExpressionParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Expr expression() {
    return from(ARROW);
  }

  /** An expression that stops before any comparison, IN or AND. */
  Expr value() {
    return from(OPERATOR);
  }

  /** An expression that stops before any operator. */
  Expr operand() {
    return from(SIGN);
  }

  /** One or more expressions. A comma may follow the last. */
  List<Expr> list() {
    List<Expr> list = new ArrayList<>();
    do {
      list.add(expression());
    } while (in.takesMore() && !in.is("]"));
    return list;
  }

  private Expr from(int loosest) {
    int start = in.start();
    if (!in.enter()) {
      return new Expr.Invalid(in.since(start));
    }
    Expr left = prefixed();
    for (int level = level(); level >= loosest; level = level()) {
      in.wrapped();
      left =
          switch (level) {
            case IS -> is(left, start);
            case PREDICATE -> predicate(left, start);
            case ZONE -> zoned(left, start);
            case COLLATE -> collated(left, start);
            default -> binary(left, level, start);
          };
    }
    in.leave();
    return left;
  }

  /** How tightly the operator here binds, or 0 if there is none. */
  private int level() {
    Token token = in.peek();
    return switch (token.key()) {
      case "", ",", ")", "as", "from", "=>", "|>" -> 0;
      case "->" ->
          !in.grammar.has(Trait.JSON_ARROWS)
              ? 0
              : in.grammar.has(Trait.ARROW_LAMBDAS) ? ARROW : OPERATOR;
      case "~", "~*", "!~", "!~*", "~~", "~~*", "~~~", "!~~", "!~~*" ->
          !in.grammar.has(Trait.FREE_OPERATORS)
              ? 0
              : in.grammar == Grammar.DUCKDB ? PREDICATE : OPERATOR;
      case "or" -> OR;
      case "and" -> AND;
      case "is", "isnull", "notnull" -> IS;
      case "=", "==", "<>", "!=", "<", ">", "<=", ">=" -> COMPARISON;
      case "<=>" -> in.grammar.has(Trait.FREE_OPERATORS) ? OPERATOR : COMPARISON;
      case "not" -> in.peek(1).is("null") ? IS : isPredicate(1) ? PREDICATE : 0;
      case "at" -> in.peek(1).is("time") || in.peek(1).is("local") ? ZONE : 0;
      case "collate" -> COLLATE;
      default -> {
        int listed = in.grammar.level(token.key());
        if (listed >= 0) {
          yield OPERATOR + listed;
        }
        boolean isFree = in.grammar.has(Trait.FREE_OPERATORS) && Lexer.isOperator(token);
        yield isFree ? OPERATOR : isPredicate(0) ? PREDICATE : 0;
      }
    };
  }

  private boolean isPredicate(int ahead) {
    return switch (in.peek(ahead).key()) {
      case "in", "between", "like", "ilike", "rlike", "regexp", "glob", "overlaps" -> true;
      case "similar" -> in.peek(ahead + 1).is("to");
      default -> false;
    };
  }

  private Expr prefixed() {
    int start = in.start();
    Token token = in.peek();
    if (in.take("not") || (in.grammar.has(Trait.BACKQUOTES) && in.take("!"))) {
      return operation("not", start, from(NOT));
    }
    if (in.take("-") || in.take("+")) {
      return operation(token.key(), start, from(SIGN));
    }
    if (Lexer.isOperator(token) && "*#?".indexOf(token.key().charAt(0)) < 0) {
      boolean isFree = in.grammar.has(Trait.FREE_OPERATORS);
      if (token.is("~") || (isFree && level() == OPERATOR)) {
        in.next();
        return operation(
            token.key(), start, from(in.grammar == Grammar.POSTGRES ? OPERATOR + 1 : SIGN));
      }
    }
    return parser.primaries.withSuffixes();
  }

  private Expr binary(Expr left, int level, int start) {
    String written = in.next().key();
    String operator = written.equals("==") ? "=" : written.equals("!=") ? "<>" : written;
    if (level > AND && isQuantifier()) {
      return quantified(operator, left, start);
    }
    List<Expr> operands = new ArrayList<>();
    operands.add(left);
    do {
      operands.add(from(level + 1));
    } while (RUNS.contains(operator) && in.take(operator));
    return new Expr.Operation(operator, operands, in.since(start));
  }

  private boolean isQuantifier() {
    return in.is("any", "(") || in.is("all", "(") || in.is("some", "(");
  }

  private Expr quantified(String operator, Expr left, int start) {
    return member(operator + (in.next().is("all") ? " all" : " any"), left, start);
  }

  /** Reads the list or the query that a value is compared with. */
  private Expr member(String form, Expr left, int start) {
    if (in.isAtSubquery()) {
      return new Expr.Subquery(form, left, parser.queries.parenthesized(), in.since(start));
    }
    if (!in.is("(")) {
      return operation("in list", start, left, value());
    }
    List<Expr> operands = new ArrayList<>(List.of(left));
    int closer = in.open();
    operands.addAll(list());
    in.close(closer);
    return new Expr.Operation(form, operands, in.since(start));
  }

  private Expr is(Expr left, int start) {
    if (!in.take("is")) {
      boolean isNull = in.take("isnull");
      if (!isNull && !in.take("notnull")) {
        in.take("not", "null");
      }
      return negated(!isNull, operation("is null", start, left));
    }
    boolean isNegated = in.take("not");
    if (in.take("distinct", "from")) {
      return negated(isNegated, operation("is distinct from", start, left, from(COMPARISON)));
    }
    if (in.is("null") || in.is("true") || in.is("false") || in.is("unknown")) {
      return negated(isNegated, operation("is " + in.next().key(), start, left));
    }
    in.unexpected();
    return left;
  }

  private Expr predicate(Expr left, int start) {
    boolean isNegated = in.take("not");
    String word = in.next().key();
    if (word.equals("in")) {
      return negated(isNegated, member(word, left, start));
    }
    if (word.equals("between")) {
      String form = in.take("symmetric") ? "between symmetric" : word;
      Expr low = from(IS);
      in.expect("and");
      return negated(isNegated, operation(form, start, left, low, value()));
    }
    if (word.equals("similar")) {
      in.next();
    }
    if (isQuantifier()) {
      return quantified(isNegated ? "not " + word : word, left, start);
    }
    Expr pattern = value();
    return negated(
        isNegated,
        in.take("escape")
            ? operation(word, start, left, pattern, value())
            : operation(word, start, left, pattern));
  }

  private Expr zoned(Expr left, int start) {
    if (in.take("at", "local")) {
      return operation("at local", start, left);
    }
    in.take("at", "time");
    in.expect("zone");
    return operation("at time zone", start, left, from(ZONE + 1));
  }

  private Expr collated(Expr left, int start) {
    StringBuilder form = new StringBuilder(in.next().key());
    do {
      form.append(' ').append(in.name().text());
    } while (in.take("."));
    return operation(form.toString(), start, left);
  }

  private static Expr negated(boolean isNegated, Expr expr) {
    return isNegated ? new Expr.Operation("not", List.of(expr), expr.range()) : expr;
  }

  Expr operation(String operator, int start, Expr... operands) {
    return new Expr.Operation(operator, List.of(operands), in.since(start));
  }

  /** The condition after a keyword, if that is here. */
  @Nullable Expr after(String keyword) {
    return in.take(keyword) ? expression() : null;
  }

  List<Syntax.Order> order() {
    List<Syntax.Order> order = new ArrayList<>();
    do {
      int start = in.start();
      Expr key =
          in.take("all")
              ? new Expr.Star(null, List.of(), List.of(), List.of(), in.since(start))
              : expression();
      String direction = in.is("asc") || in.is("desc") ? in.next().key() : "";
      if (in.is("using") && Lexer.isOperator(in.peek(1))) {
        direction = in.next().key() + " " + in.next().key();
      }
      if (in.is("nulls", "first") || in.is("nulls", "last")) {
        direction = (direction + " " + in.next().key() + " " + in.next().key()).strip();
      }
      order.add(new Syntax.Order(key, direction, in.since(start)));
    } while (in.takesMore());
    return order;
  }

  /** Gives an expression the alias that follows it, if any does. */
  Syntax.Item aliased(Expr value, int start) {
    List<Name> aliases = List.of();
    if (in.take("as")) {
      aliases = in.is("(") ? in.names() : List.of(in.name());
    } else if (in.isAtBareAlias()) {
      aliases = List.of(in.name());
    }
    return new Syntax.Item(value, aliases, in.since(start));
  }

  Syntax.Item item() {
    int start = in.start();
    if (in.peek(1).is(":") && in.grammar.has(Trait.COLON_ALIASES)) {
      Name alias = in.name();
      in.next();
      return new Syntax.Item(expression(), List.of(alias), in.since(start));
    }
    return aliased(expression(), start);
  }
}
