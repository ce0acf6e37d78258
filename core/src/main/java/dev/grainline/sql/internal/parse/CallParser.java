package dev.grainline.sql.internal.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads calls, with the keywords that some take among their arguments, and windows. */
final class CallParser {
  /** Where {@code ->} also reads JSON, the functions in which it makes a lambda. */
  private static final Set<String> HIGHER_ORDER =
      Set.of(
          ("list_transform array_transform list_apply array_apply apply list_filter array_filter"
                  + " filter list_reduce array_reduce reduce")
              .split(" "));

  private static final Set<String> WORDY =
      Set.of("substring", "substr", "overlay", "trim", "position", "extract");
  private static final Set<String> SEPARATORS =
      Set.of("from", "for", "in", "placing", "both", "leading", "trailing", "similar", "escape");
  private static final Set<String> JSON_FUNCTIONS =
      Set.of("json_value", "json_query", "json_exists", "json_object", "json_array");
  private static final Set<String> JSON_WORDS =
      Set.of(
          ("on error empty null absent with without conditional unconditional array object wrapper"
                  + " keep omit quotes scalar string format json true false unknown unique keys")
              .split(" "));
  private static final Set<String> FRAME_WORDS =
      Set.of(
          "between and unbounded preceding following current row exclude no others group ties"
              .split(" "));

  private final Parser parser;
  private final Cursor in;

  CallParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  /** Reads from the parenthesis after a function's name. */
  Expr.Call call(List<Name> name, @Nullable Expr receiver, int start) {
    String function = name.get(name.size() - 1).text().toLowerCase(Locale.ROOT);
    List<Expr> arguments = new ArrayList<>();
    if (receiver != null) {
      arguments.add(receiver);
    }
    StringBuilder modifiers = new StringBuilder();
    boolean isSubquery = in.is("(") && in.isQuery(1) && !function.equals("trim");
    int closer = in.open();
    boolean isDistinct = in.take("distinct");
    if (isSubquery) {
      int from = in.start();
      arguments.add(new Expr.Subquery("scalar", null, parser.queries.query(), in.since(from)));
    } else if (WORDY.contains(function)) {
      wordy(function, arguments);
    } else if (in.is("*", ")") && function.equals("count")) {
      in.next();
    } else if (!in.is(")") && !in.is("order", "by")) {
      in.take("all");
      boolean isChained = receiver != null || name.size() > 1;
      do {
        boolean takesLambda =
            HIGHER_ORDER.contains(function) && (isChained || !arguments.isEmpty());
        arguments.add(argument(takesLambda));
        if (JSON_FUNCTIONS.contains(function)) {
          jsonClauses(arguments);
        }
      } while (in.take(",") && !in.is(")"));
    }
    nulls(modifiers);
    List<Syntax.Order> order = in.take("order", "by") ? parser.expressions.order() : List.of();
    nulls(modifiers);
    if (in.take("on", "overflow")) {
      while (!in.is(")") && !in.isAtEnd()) {
        modifiers.append(' ').append(in.takeRaw());
      }
    }
    in.close(closer);
    if (in.take("within", "group")) {
      modifiers.append(" within group");
      closer = in.open();
      in.expect("order");
      in.expect("by");
      order = parser.expressions.order();
      in.close(closer);
    }
    Expr filter = null;
    if (in.is("filter", "(")) {
      in.next();
      closer = in.open();
      in.take("where");
      filter = parser.expression();
      in.close(closer);
    }
    if (in.grammar == Grammar.DUCKDB && in.take("export_state")) {
      modifiers.append(" export_state");
    }
    nulls(modifiers);
    boolean isWindowed = in.is("over") && (in.peek(1).is("(") || in.peek(1).isName());
    Syntax.Window over = isWindowed && in.take("over") ? window() : null;
    return new Expr.Call(
        name,
        arguments,
        isDistinct,
        order,
        filter,
        over,
        modifiers.toString().strip(),
        in.since(start));
  }

  private void nulls(StringBuilder modifiers) {
    if (in.is("ignore", "nulls") || in.is("respect", "nulls")) {
      modifiers.append(' ').append(in.next().key()).append(' ').append(in.next().key());
    }
  }

  private Expr keyword(String text, int start) {
    return new Expr.Literal(Expr.Literal.Kind.KEYWORD, text, in.since(start));
  }

  private Expr keyword() {
    Token word = in.next();
    return keyword(word.text().toLowerCase(Locale.ROOT), word.from());
  }

  private void wordy(String function, List<Expr> arguments) {
    if (function.equals("extract") && in.peek(1).is("from")) {
      arguments.add(keyword());
    }
    while (!in.is(")") && in.obstacle() == null) {
      if (SEPARATORS.contains(in.peek().key()) && !in.peek(1).is(",") && !in.peek(1).is(")")) {
        arguments.add(keyword());
      } else {
        arguments.add(function.equals("position") ? parser.expressions.value() : argument(false));
        if (!in.take(",") && !SEPARATORS.contains(in.peek().key())) {
          return;
        }
      }
    }
  }

  private void jsonClauses(List<Expr> arguments) {
    while (true) {
      int start = in.start();
      if (in.take("returning")) {
        arguments.add(keyword("returning " + TypeSyntax.type(in), start));
      } else if (in.is("default") || in.is("value") || in.is(":")) {
        arguments.add(keyword());
        arguments.add(parser.expression());
      } else if (JSON_WORDS.contains(in.peek().key())) {
        arguments.add(keyword());
      } else {
        return;
      }
    }
  }

  Expr argument(boolean takesLambda) {
    int start = in.start();
    Token second = in.peek(1);
    if (in.peek().isName() && (second.is("=>") || second.is(":="))) {
      Name name = in.name();
      in.next();
      return new Expr.Named(name, parser.expression(), in.since(start));
    }
    if (in.is("lambda") && second.isName() && (in.peek(2).is(":") || in.peek(2).is(","))) {
      List<Name> names = new ArrayList<>();
      in.next();
      do {
        names.add(in.name());
      } while (in.take(","));
      in.expect(":");
      return new Expr.Lambda(names, parser.expression(), in.since(start));
    }
    if (in.peek(in.past(0)).is("->")
        && in.grammar.has(Trait.ARROW_LAMBDAS)
        && (takesLambda || !in.grammar.has(Trait.JSON_ARROWS))) {
      List<Name> names = in.is("(") ? in.names() : List.of(in.name());
      in.expect("->");
      return new Expr.Lambda(names, parser.expression(), in.since(start));
    }
    if (in.is("variadic") && second.kind() != Token.Kind.SYMBOL) {
      return parser.expressions.operation(in.next().key(), start, parser.expression());
    }
    return field();
  }

  /** An expression that {@code AS} may name, as in {@code struct(id AS a)}. */
  Expr field() {
    int start = in.start();
    Expr value = parser.expression();
    return in.grammar.has(Trait.BACKQUOTES) && in.take("as")
        ? new Expr.Named(in.name(), value, in.since(start))
        : value;
  }

  Syntax.Window window() {
    int start = in.start();
    if (!in.is("(")) {
      return new Syntax.Window(in.name(), List.of(), List.of(), "", List.of(), in.since(start));
    }
    int closer = in.open();
    Name base = in.isAtName() && !in.peek(1).is("by") && !isAtFrame() ? in.name() : null;
    boolean isPartitioned = in.take("partition", "by") || in.take("distribute", "by");
    List<Expr> partition = isPartitioned ? parser.expressions.list() : List.of();
    boolean isOrdered = in.take("order", "by") || in.take("sort", "by");
    List<Syntax.Order> order = isOrdered ? parser.expressions.order() : List.of();
    StringBuilder frame = new StringBuilder();
    List<Expr> bounds = new ArrayList<>();
    if (isAtFrame()) {
      frame.append(in.next().key());
      while (!in.is(")") && in.obstacle() == null) {
        if (FRAME_WORDS.contains(in.peek().key())) {
          frame.append(' ').append(in.next().key());
        } else {
          frame.append(" ?");
          bounds.add(parser.expressions.value());
        }
      }
    }
    in.close(closer);
    return new Syntax.Window(base, partition, order, frame.toString(), bounds, in.since(start));
  }

  private boolean isAtFrame() {
    return in.is("rows") || in.is("range") || in.is("groups");
  }
}
