package dev.grainline.sql.internal.parse;

import dev.grainline.sql.internal.parse.Query.Combination;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads queries. */
final class QueryParser {
  private record SetOperator(Combination combination, boolean isAll, boolean isByName) {}

  private final Parser parser;
  private final Cursor in;

  QueryParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Query parenthesized() {
    int closer = in.open();
    Query query = query();
    in.close(closer);
    return query;
  }

  Query query() {
    int start = in.start();
    if (!in.enter()) {
      return new Query.Invalid(in.since(start));
    }
    Query query = in.take("with") ? with(start) : ordered(combined(false), start);
    in.leave();
    return query;
  }

  private Query with(int start) {
    boolean isRecursive = !in.peek(1).is("as") && in.take("recursive");
    List<Syntax.Cte> ctes = new ArrayList<>();
    do {
      Name name = in.name();
      List<Name> columns = in.is("(") && !in.isAtSubquery() ? in.names() : List.of();
      in.take("as");
      if (!in.take("not", "materialized")) {
        in.take("materialized");
      }
      ctes.add(new Syntax.Cte(name, columns, parenthesized(), in.since(name.range().from())));
    } while (in.take(",") && !in.is("select") && !in.is("from"));
    int body = in.start();
    return new Query.With(isRecursive, ctes, ordered(combined(false), body), in.since(start));
  }

  /** Reads set operations; INTERSECT binds more tightly than the others. */
  private Query combined(boolean isTight) {
    int start = in.start();
    Query left = isTight ? primary() : combined(true);
    SetOperator operator = setOperator(isTight);
    while (operator != null) {
      SetOperator run = operator;
      List<Query> operands = new ArrayList<>(List.of(left));
      do {
        operands.add(isTight ? primary() : combined(true));
        operator = setOperator(isTight);
      } while (run.equals(operator));
      in.wrapped();
      Range range =
          new Range(start, Math.max(start, operands.get(operands.size() - 1).range().to()));
      left =
          new Query.SetOperation(run.combination(), run.isAll(), run.isByName(), operands, range);
    }
    return left;
  }

  private @Nullable SetOperator setOperator(boolean isTight) {
    Combination combination;
    if (isTight && in.take("intersect")) {
      combination = Combination.INTERSECT;
    } else if (!isTight && in.take("union")) {
      combination = Combination.UNION;
    } else if (!isTight && (in.take("except") || in.takeKeyword("minus"))) {
      combination = Combination.EXCEPT;
    } else {
      return null;
    }
    boolean isAll = !in.take("distinct") && in.take("all");
    return new SetOperator(combination, isAll, in.take("by", "name"));
  }

  private Query primary() {
    int start = in.start();
    if (in.is("(")) {
      return parenthesized();
    } else if (in.is("select") || in.is("from")) {
      return select();
    } else if (in.is("values")) {
      return values();
    } else if (in.take("table")) {
      return everything(parser.relations.table(), start);
    } else if (in.takeKeyword("pivot")) {
      return everything(new PivotParser(parser, in).pivotStatement(start), start);
    } else if (in.takeKeyword("unpivot")) {
      return everything(new PivotParser(parser, in).unpivotStatement(start), start);
    }
    in.unexpected();
    return new Query.Invalid(in.since(start));
  }

  private Query everything(From from, int start) {
    return new Query.Select(
        false, List.of(), star(start), from, null, null, null, List.of(), null, in.since(start));
  }

  private static List<Syntax.Item> star(int at) {
    Range range = new Range(at, at);
    Expr star = new Expr.Star(null, List.of(), List.of(), List.of(), range);
    return List.of(new Syntax.Item(star, List.of(), range));
  }

  Query values() {
    int start = in.next().from();
    List<List<Expr>> rows = new ArrayList<>();
    do {
      Expr row = parser.expression();
      if (row instanceof Expr.Operation operation && operation.operator().equals("row")) {
        rows.add(operation.operands());
      } else {
        rows.add(List.of(row));
      }
    } while (in.takesMore());
    Query values = new Query.Values(rows, in.since(start));
    if (in.grammar.has(Trait.BACKQUOTES) && (in.is("as") || in.isAtBareAlias())) {
      From rowsNamed =
          parser.relations.aliased(new From.Derived(values, false, values.range()), start);
      return everything(rowsNamed, start);
    }
    return values;
  }

  private Query select() {
    int start = in.start();
    From from = from();
    boolean isDistinct = false;
    List<Expr> distinctOn = List.of();
    List<Syntax.Item> items = new ArrayList<>();
    if (in.take("select")) {
      if (in.take("distinct", "on")) {
        int closer = in.open();
        distinctOn = parser.expressions.list();
        in.close(closer);
      } else {
        isDistinct = !in.take("all") && in.take("distinct");
      }
      do {
        items.add(parser.expressions.item());
        if (!in.is(",") && !in.isAtClause() && isBeforeFrom()) {
          in.unexpected();
        }
        in.recover();
      } while (in.takesMore());
      from = from == null ? from() : from;
    } else {
      items = star(start);
    }
    Expr where = clause("where");
    Query.GroupBy groupBy = in.take("group", "by") ? groupBy() : null;
    Expr having = clause("having");
    List<Query.NamedWindow> windows = windows();
    Expr qualify = in.grammar.hasKeyword("qualify") ? clause("qualify") : null;
    windows = windows.isEmpty() ? windows() : windows;
    if (from != null && in.take("using", "sample")) {
      from = parser.relations.sample(from, from.range().from());
    }
    Range range = new Range(start, Math.max(start, in.start()));
    return new Query.Select(
        isDistinct, distinctOn, items, from, where, groupBy, having, windows, qualify, range);
  }

  /** Whether what follows an item can be nothing but a mistake in the list of items. */
  private boolean isBeforeFrom() {
    return !in.is("fetch") && !in.is("using") && !in.grammar.hasKeyword(in.peek().key());
  }

  private @Nullable From from() {
    return in.take("from") ? parser.relations.list() : null;
  }

  private @Nullable Expr clause(String keyword) {
    Expr condition = parser.expressions.after(keyword);
    in.recover();
    return condition;
  }

  private List<Query.NamedWindow> windows() {
    if (!in.take("window")) {
      return List.of();
    }
    List<Query.NamedWindow> windows = new ArrayList<>();
    do {
      Name name = in.name();
      in.expect("as");
      windows.add(new Query.NamedWindow(name, parser.calls.window()));
    } while (in.take(","));
    return windows;
  }

  private Query.GroupBy groupBy() {
    int start = in.start();
    if (in.take("*") || (in.grammar.has(Trait.GROUP_BY_AUTO) && in.take("auto"))) {
      return new Query.GroupBy(List.of(), false);
    }
    if (in.take("all") && (in.isAtClause() || in.is("fetch"))) {
      return new Query.GroupBy(List.of(), false);
    }
    boolean isDistinct = in.take("distinct");
    List<Expr> elements = groupingElements();
    if (in.is("with", "rollup") || in.is("with", "cube")) {
      in.next();
      elements = List.of(new Expr.Operation(in.next().key(), elements, in.since(start)));
    }
    return new Query.GroupBy(elements, isDistinct);
  }

  private List<Expr> groupingElements() {
    List<Expr> elements = new ArrayList<>();
    do {
      int start = in.start();
      boolean isSets = in.take("grouping", "sets");
      if ((isSets || in.is("rollup", "(") || in.is("cube", "(")) && in.enter()) {
        String form = isSets ? "grouping sets" : in.next().key();
        int closer = in.open();
        List<Expr> inner = groupingElements();
        in.close(closer);
        in.leave();
        elements.add(new Expr.Operation(form, inner, in.since(start)));
      } else {
        elements.add(parser.expression());
      }
    } while (in.takesMore());
    return elements;
  }

  private Query ordered(Query body, int start) {
    List<Syntax.Order> order = new ArrayList<>();
    if (in.take("order", "by")) {
      order.addAll(parser.expressions.order());
    }
    for (String word : List.of("cluster", "distribute", "sort")) {
      if (in.takeKeyword(word)) {
        in.expect("by");
        for (Syntax.Order key : parser.expressions.order()) {
          order.add(new Syntax.Order(key.key(), word + " " + key.direction(), key.range()));
        }
      }
    }
    StringBuilder limit = new StringBuilder();
    List<Expr> bounds = new ArrayList<>();
    while (in.is("limit") || in.is("offset") || in.is("fetch")) {
      limit.append(' ').append(in.next().key());
      int bare = limit.length();
      limitWords(limit);
      if (in.peek().kind() == Token.Kind.NUMBER
          && in.peek(1).is("%")
          && !in.peek(2).is("(")
          && in.peek(2).kind() != Token.Kind.NUMBER) {
        bounds.add(parser.expressions.operand());
        limit.append(" ? ").append(in.next().key());
      } else if (limit.length() == bare || !in.isAtClause()) {
        bounds.add(parser.expression());
        limit.append(" ?");
      }
      limitWords(limit);
    }
    return order.isEmpty() && limit.isEmpty()
        ? body
        : new Query.Ordered(body, order, limit.toString().strip(), bounds, in.since(start));
  }

  private void limitWords(StringBuilder limit) {
    while (true) {
      switch (in.peek().key()) {
        case "all", "first", "next", "row", "rows", "only", "with", "ties", "percent" ->
            limit.append(' ').append(in.next().key());
        default -> {
          return;
        }
      }
    }
  }
}
