package dev.grainline.sql.internal.parse;

import dev.grainline.sql.internal.parse.From.JoinKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what follows FROM. */
final class FromParser {
  private final Parser parser;
  private final Cursor in;

  FromParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  From list() {
    int start = in.start();
    From left = joined();
    while (in.takesMore()) {
      in.wrapped();
      left =
          new From.Join(
              JoinKind.CROSS, false, false, left, joined(), null, List.of(), in.since(start));
    }
    return left;
  }

  From joined() {
    return joinsOn(primary());
  }

  private From joinsOn(From first) {
    int start = first.range().from();
    if (!in.enter()) {
      return first;
    }
    From left = first;
    for (From next = extended(left, start); next != null; next = extended(left, start)) {
      in.wrapped();
      left = next;
    }
    in.leave();
    return left;
  }

  private @Nullable From extended(From left, int start) {
    if (in.take("lateral", "view")) {
      return lateralView(left, start);
    } else if (in.takeKeyword("pivot")) {
      return aliased(new PivotParser(parser, in).pivot(left, start), start);
    } else if (in.takeKeyword("unpivot")) {
      return aliased(new PivotParser(parser, in).unpivot(left, start), start);
    }
    return isAtJoin() ? join(left, start) : null;
  }

  private boolean isAtJoin() {
    return switch (in.peek().key()) {
      case "join", "inner", "cross", "left", "right", "full", "natural" -> true;
      case "asof", "semi", "anti", "positional" -> in.grammar.hasKeyword(in.peek().key());
      default -> false;
    };
  }

  private From join(From left, int start) {
    boolean isNatural = in.take("natural");
    boolean isAsOf = in.takeKeyword("asof");
    JoinKind kind = kind();
    in.expect("join");
    From right = primary();
    boolean needsCondition = !isNatural && kind != JoinKind.CROSS && kind != JoinKind.POSITIONAL;
    if (needsCondition && isAtJoin() && !in.grammar.has(Trait.BACKQUOTES)) {
      right = joinsOn(right);
    }
    boolean takesCondition = needsCondition || in.grammar.has(Trait.BACKQUOTES);
    Expr on = takesCondition ? parser.expressions.after("on") : null;
    boolean isUsing = takesCondition && on == null && in.is("using", "(") && in.take("using");
    List<Name> using = isUsing ? in.names() : List.of();
    if (kind == JoinKind.CROSS && (on != null || isUsing)) {
      kind = JoinKind.INNER;
    }
    return new From.Join(kind, isAsOf, isNatural, left, right, on, using, in.since(start));
  }

  private JoinKind kind() {
    JoinKind kind =
        switch (in.peek().key()) {
          case "cross" -> JoinKind.CROSS;
          case "left" -> JoinKind.LEFT;
          case "right" -> JoinKind.RIGHT;
          case "full" -> JoinKind.FULL;
          case "positional" -> JoinKind.POSITIONAL;
          default -> JoinKind.INNER;
        };
    if (kind != JoinKind.INNER || in.is("inner")) {
      in.next();
    }
    in.take("outer");
    if (kind != JoinKind.INNER && kind != JoinKind.LEFT) {
      return kind;
    }
    return in.takeKeyword("semi") ? JoinKind.SEMI : in.takeKeyword("anti") ? JoinKind.ANTI : kind;
  }

  private From lateralView(From left, int start) {
    JoinKind kind = in.take("outer") ? JoinKind.LEFT : JoinKind.CROSS;
    int from = in.start();
    Expr.Call call = parser.calls.call(List.of(in.name()), null, from);
    Name alias = in.isAtBareAlias() ? in.name() : null;
    List<Name> columns = new ArrayList<>();
    if (in.take("as") || in.isAtBareAlias()) {
      do {
        columns.add(in.name());
      } while (in.take(","));
    }
    From view =
        new From.Aliased(
            new From.Function(call, false, call.range()), alias, columns, in.since(from));
    return new From.Join(kind, false, false, left, view, null, List.of(), in.since(start));
  }

  From primary() {
    int start = in.start();
    Name prefix = null;
    if (in.peek(1).is(":") && in.grammar.has(Trait.COLON_ALIASES)) {
      prefix = in.name();
      in.next();
    }
    From from = bare();
    if (in.take("tablesample")) {
      from = sample(from, start);
    }
    from =
        prefix == null
            ? aliased(from, start)
            : new From.Aliased(from, prefix, List.of(), in.since(start));
    return in.take("tablesample") ? sample(from, start) : from;
  }

  private From bare() {
    int start = in.start();
    boolean isLateral = in.take("lateral");
    if (in.isAtSubquery()) {
      return new From.Derived(parser.queries.parenthesized(), isLateral, in.since(start));
    }
    if (in.is("values") && in.isQuery(0) && in.enter()) {
      Query values = parser.queries.values();
      in.leave();
      return values instanceof Query.Select select && select.from() != null
          ? select.from()
          : new From.Derived(values, isLateral, in.since(start));
    }
    if ((in.is("(") || in.is("table", "(")) && in.enter()) {
      in.take("table");
      int closer = in.open();
      From inner = joined();
      in.close(closer);
      in.leave();
      return inner;
    }
    if (in.peek().kind() == Token.Kind.STRING) {
      Token path = in.next();
      Expr argument = new Expr.Literal(Expr.Literal.Kind.STRING, path.text(), path.range());
      List<Name> name = List.of(new Name("read_file", false, path.range()));
      return new From.Function(
          new Expr.Call(name, List.of(argument), false, List.of(), null, null, "", path.range()),
          false,
          path.range());
    }
    if (in.is("only") && in.grammar.has(Trait.EXACT_NAMES)) {
      in.unexpected();
    }
    return table();
  }

  From table() {
    int start = in.start();
    List<Name> name = new ArrayList<>();
    boolean isTag = in.peek().kind() == Token.Kind.TAG;
    if (isTag) {
      Token tag = in.next();
      for (String part : tag.text().split("\\.", 2)) {
        name.add(new Name(part, false, tag.range()));
      }
    } else if (in.isAtName()) {
      do {
        name.add(in.name());
      } while (in.take("."));
    } else {
      in.unexpected();
      return new From.Invalid(in.since(start));
    }
    if (!isTag && in.is("(")) {
      Expr.Call call = parser.calls.call(name, null, start);
      return new From.Function(call, in.take("with", "ordinality"), in.since(start));
    }
    Range range = in.since(start);
    return new From.Table(name, isTag, version(), range);
  }

  private String version() {
    if (in.is("at", "(") && in.takeKeyword("at")) {
      return in.takeRaw();
    }
    int word = in.is("for") ? 1 : 0;
    if (!in.peek(word + 1).is("as") || !in.peek(word + 2).is("of")) {
      return "";
    }
    in.take("for");
    StringBuilder version = new StringBuilder(in.next().key());
    in.take("as", "of");
    if (in.peek().kind() == Token.Kind.WORD && in.peek(1).kind() == Token.Kind.STRING) {
      version.append(' ').append(in.next().key());
    }
    if (in.peek().isName()) {
      in.unexpected();
    }
    return version.append(' ').append(in.takeRaw()).toString();
  }

  From aliased(From from, int start) {
    boolean isWritten = in.take("as");
    if (!isWritten && !in.isAtBareAlias()) {
      return from;
    }
    Name alias = isWritten && in.is("(") ? null : in.name();
    List<Name> columns = new ArrayList<>();
    if (in.is("(")) {
      int closer = in.open();
      do {
        columns.add(in.name());
        if (from instanceof From.Function && in.peek().isName()) {
          TypeSyntax.type(in);
        }
      } while (in.take(",") && !in.is(")"));
      in.close(closer);
    }
    return new From.Aliased(from, alias, columns, in.since(start));
  }

  From sample(From from, int start) {
    StringBuilder clause = new StringBuilder();
    while (in.is("(")
        || in.is("%")
        || in.is("rows")
        || in.is("percent")
        || in.is("repeatable")
        || in.peek().kind() == Token.Kind.NUMBER
        || (clause.isEmpty() && in.peek().isName())) {
      clause.append(in.takeRaw()).append(' ');
    }
    return new From.Sample(from, clause.toString().strip(), in.since(start));
  }
}
