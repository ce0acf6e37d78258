package dev.grainline.sql.internal.parse;

import java.util.Optional;

/**
 * Reads a query or an expression. It never throws, and never goes back over a token.
 *
 * <p>A template's holes stay in the text as tags with no spaces: {@code {{ref.daily}}} and {@code
 * {{previous}}} where a relation may stand, and {@code {{ds}}} where a value may.
 */
public final class Parser {
  /** The greatest height of a tree. Anything taller is not understood. */
  public static final int TALLEST = 250;

  final Cursor in;
  final ExpressionParser expressions;
  final PrimaryParser primaries;
  final CallParser calls;
  final QueryParser queries;
  final FromParser relations;

  private Parser(String sql, Grammar grammar) {
    in = new Cursor(sql, grammar);
    expressions = new ExpressionParser(this, in);
    primaries = new PrimaryParser(this, in);
    calls = new CallParser(this, in);
    queries = new QueryParser(this, in);
    relations = new FromParser(this, in);
  }

  public static Parsed<Query> query(String sql, Grammar grammar) {
    Parser parser = new Parser(sql, grammar);
    Query query = parser.queries.query();
    while (parser.in.is(";")) {
      parser.in.next();
    }
    return parser.finish(query, new Query.Invalid(new Range(0, sql.length())));
  }

  public static Parsed<Expr> expression(String sql, Grammar grammar) {
    Parser parser = new Parser(sql, grammar);
    return parser.finish(parser.expression(), new Expr.Invalid(new Range(0, sql.length())));
  }

  Expr expression() {
    return expressions.expression();
  }

  private <T extends Syntax> Parsed<T> finish(T tree, T invalid) {
    if (!in.isAtEnd()) {
      in.unexpected();
    }
    boolean isTooTall = in.mayBeTall() && Trees.height(tree) > TALLEST;
    if (isTooTall) {
      in.tooDeep();
    }
    return new Parsed<>(
        isTooTall ? invalid : tree, in.tokens(), Optional.ofNullable(in.obstacle()), in.steps());
  }
}
