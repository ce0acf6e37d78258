package dev.grainline.sql.internal.parse;

import dev.grainline.sql.internal.parse.Expr.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what operators work on: names, constants, brackets and their suffixes. */
final class PrimaryParser {
  private static final Set<String> LITERAL_TYPES =
      Set.of(
          ("date time timetz timestamp timestamptz timestamp_ntz timestamp_ltz timestamp_s"
                  + " timestamp_ms timestamp_ns datetime decimal numeric real float float4 float8"
                  + " double tinyint smallint int integer bigint int2 int4 int8 bool boolean char"
                  + " varchar text json jsonb jsonpath uuid blob bytea varbinary bit ipaddress inet"
                  + " point")
              .split(" "));
  private static final Set<String> NUMBER_SUFFIXES = Set.of("l", "s", "y", "d", "f", "bd");

  private final Parser parser;
  private final Cursor in;

  PrimaryParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Expr withSuffixes() {
    int start = in.start();
    Expr value = primary();
    while (true) {
      if (in.take("::")) {
        value = new Expr.Cast(value, TypeSyntax.type(in), false, in.since(start));
      } else if (in.is("[")) {
        value = subscript(value, start);
      } else if (in.take(".", "*")) {
        value = star(value, start);
      } else if (in.take(".")) {
        Name name = in.name();
        value =
            in.is("(")
                ? parser.calls.call(List.of(name), value, start)
                : new Expr.Field(value, name, in.since(start));
      } else {
        return value;
      }
      in.wrapped();
    }
  }

  private Expr primary() {
    Token token = in.peek();
    int start = token.from();
    return switch (token.kind()) {
      case NUMBER -> number();
      case STRING -> string();
      case TAG -> tag();
      case QUOTED_NAME -> named();
      case WORD -> word();
      default ->
          switch (token.key()) {
            case "(" -> parenthesized();
            case "[" -> array(start);
            case "{" -> braces("struct", start);
            case "*" -> in.take("*", "columns") ? unpacked(start) : star(null, in.next().from());
            default -> invalid();
          };
    };
  }

  private Expr invalid() {
    in.unexpected();
    return new Expr.Invalid(new Range(in.end(), in.start()));
  }

  private Expr unpacked(int start) {
    return parser.expressions.operation("unpack", start, columns(start));
  }

  private Expr number() {
    String text = in.peek().text().toLowerCase(Locale.ROOT);
    int digits = 0;
    while (digits < text.length() && "0123456789._e+-".indexOf(text.charAt(digits)) >= 0) {
      digits++;
    }
    boolean isPlain = digits == text.length() && !text.endsWith("e") && !text.endsWith("_");
    boolean isRadix = text.startsWith("0x") && !in.grammar.has(Trait.FREE_OPERATORS);
    boolean isTyped =
        in.grammar.has(Trait.BACKQUOTES) && NUMBER_SUFFIXES.contains(text.substring(digits));
    if (!isPlain && !isRadix && !isTyped) {
      in.unexpected();
    }
    return new Literal(Literal.Kind.NUMBER, text, in.next().range());
  }

  private Expr string() {
    int start = in.start();
    StringBuilder text = new StringBuilder(in.next().text());
    while (in.peek().kind() == Token.Kind.STRING
        && (in.grammar.has(Trait.BACKQUOTES) || in.isOnNewLine())) {
      text.append('\n').append(in.next().text());
    }
    return new Literal(Literal.Kind.STRING, text.toString(), in.since(start));
  }

  /** A relation's tag may qualify a column, as the relation's name would. */
  private Expr tag() {
    Token tag = in.next();
    if (!in.is(".") || tag.text().indexOf('.') < 0) {
      return new Expr.Tag(tag.text(), tag.range());
    }
    return dotted(new Name(tag.text().substring(tag.text().indexOf('.') + 1), false, tag.range()));
  }

  private Expr word() {
    Token token = in.peek();
    Token second = in.peek(1);
    int start = token.from();
    Expr special =
        switch (token.key()) {
          case "null" -> new Literal(Literal.Kind.NULL, "null", in.next().range());
          case "true", "false" -> new Literal(Literal.Kind.BOOLEAN, token.key(), in.next().range());
          case "case" -> conditional();
          case "interval" -> isInterval(second) ? interval() : null;
          case "exists", "array" -> enclosing(token.key(), start);
          case "map" -> second.is("{") ? braces(in.next().key(), start) : null;
          case "cast", "try_cast" -> second.is("(") ? cast() : null;
          case "columns" ->
              second.is("(") && in.grammar.has(Trait.STAR_EXPRESSIONS)
                  ? columns(in.next().from())
                  : null;
          default -> null;
        };
    if (special != null) {
      return special;
    }
    if (isTypedLiteral(token, second)) {
      String type = TypeSyntax.type(in);
      Expr text = in.peek().kind() == Token.Kind.STRING ? string() : invalid();
      return new Expr.Cast(text, type, false, in.since(start));
    }
    return in.isAtName() ? named() : invalid();
  }

  private boolean isTypedLiteral(Token first, Token second) {
    if (second.kind() == Token.Kind.STRING && in.grammar.has(Trait.FREE_LITERAL_TYPES)) {
      return in.isAtName();
    }
    if (second.kind() == Token.Kind.STRING || second.is("precision")) {
      return LITERAL_TYPES.contains(first.key());
    }
    if (second.is("(")) {
      return in.peek(in.past(1)).kind() == Token.Kind.STRING && LITERAL_TYPES.contains(first.key());
    }
    return (second.is("with") || second.is("without")) && in.peek(2).is("time");
  }

  private @Nullable Expr enclosing(String word, int start) {
    if (word.equals("array") && in.peek(1).is("[")) {
      in.next();
      return array(start);
    }
    if (!in.peek(1).is("(")) {
      return null;
    }
    Name name = in.name();
    return in.isAtSubquery()
        ? new Expr.Subquery(word, null, parser.queries.parenthesized(), in.since(start))
        : parser.calls.call(List.of(name), null, start);
  }

  private Expr named() {
    return dotted(in.name());
  }

  private Expr dotted(Name first) {
    int start = first.range().from();
    List<Name> parts = new ArrayList<>(2);
    parts.add(first);
    while (in.is(".") && !in.peek(1).is("*")) {
      in.next();
      if (in.start() > in.end() && !in.isAtName()) {
        in.unexpected();
        parts.add(new Name("", false, new Range(in.end(), in.end())));
      } else {
        parts.add(in.name());
      }
      if (parts.size() > Parser.TALLEST / 10) {
        in.tooDeep();
      }
    }
    return in.is("(")
        ? parser.calls.call(parts, null, start)
        : new Expr.Column(parts, in.since(start));
  }

  private Expr parenthesized() {
    int start = in.start();
    if (in.isAtSubquery()) {
      return new Expr.Subquery("scalar", null, parser.queries.parenthesized(), in.since(start));
    }
    int closer = in.open();
    List<Expr> values = new ArrayList<>();
    boolean isRow = in.is(")");
    while (!in.is(")")) {
      values.add(parser.calls.field());
      if (!in.take(",")) {
        break;
      }
      isRow = true;
    }
    in.close(closer);
    return isRow ? new Expr.Operation("row", values, in.since(start)) : values.get(0);
  }

  private Expr array(int start) {
    int closer = in.open("[");
    List<Expr> values = in.is("]") ? List.of() : parser.expressions.list();
    if (values.size() != 1 || !in.take("for")) {
      in.close(closer, "]");
      return new Expr.Operation("array", values, in.since(start));
    }
    List<Name> names = new ArrayList<>();
    do {
      names.add(in.name());
    } while (in.take(","));
    in.expect("in");
    List<Expr> operands = new ArrayList<>(List.of(parser.expression()));
    operands.add(new Expr.Lambda(names, values.get(0), values.get(0).range()));
    Expr condition = parser.expressions.after("if");
    if (condition != null) {
      operands.add(new Expr.Lambda(names, condition, condition.range()));
    }
    in.close(closer, "]");
    return new Expr.Operation("comprehension", operands, in.since(start));
  }

  private Expr braces(String form, int start) {
    int closer = in.open("{");
    List<Expr> entries = new ArrayList<>();
    while (!in.is("}")) {
      int entry = in.start();
      if (form.equals("map")) {
        entries.add(parser.expression());
        in.expect(":");
        entries.add(parser.expression());
      } else {
        Name name = in.name();
        in.expect(":");
        entries.add(new Expr.Named(name, parser.expression(), in.since(entry)));
      }
      if (!in.take(",")) {
        break;
      }
    }
    in.close(closer, "}");
    return new Expr.Operation(form, entries, in.since(start));
  }

  private Expr subscript(Expr value, int start) {
    int closer = in.open("[");
    List<Expr> operands = new ArrayList<>(List.of(value));
    do {
      boolean isOmitted = in.is(":") || in.is("]") || (in.is("-", ":") && in.take("-"));
      operands.add(
          isOmitted
              ? new Literal(Literal.Kind.KEYWORD, "", in.since(in.end()))
              : parser.expression());
    } while (in.take(":"));
    in.close(closer, "]");
    return new Expr.Operation(operands.size() == 2 ? "[]" : "[:]", operands, in.since(start));
  }

  private Expr conditional() {
    int start = in.next().from();
    List<Expr> operands = new ArrayList<>();
    boolean isSimple = !in.is("when");
    if (isSimple) {
      operands.add(parser.expression());
    }
    in.expect("when");
    do {
      operands.add(parser.expression());
      in.expect("then");
      operands.add(parser.expression());
    } while (in.take("when"));
    Expr otherwise = parser.expressions.after("else");
    operands.add(
        otherwise == null ? new Literal(Literal.Kind.NULL, "null", in.since(in.end())) : otherwise);
    in.expect("end");
    return new Expr.Operation(isSimple ? "case of" : "case", operands, in.since(start));
  }

  private Expr cast() {
    Token word = in.next();
    int closer = in.open();
    Expr value = parser.expression();
    in.expect("as");
    String type = TypeSyntax.type(in);
    in.close(closer);
    return new Expr.Cast(value, type, word.is("try_cast"), in.since(word.from()));
  }

  private boolean isInterval(Token second) {
    return second.kind() == Token.Kind.STRING
        || second.kind() == Token.Kind.NUMBER
        || second.is("(")
        || ((second.is("-") || second.is("+")) && TypeSyntax.isUnit(in.peek(3)));
  }

  private Expr interval() {
    int start = in.next().from();
    StringBuilder form = new StringBuilder("interval");
    List<Expr> amounts = new ArrayList<>();
    do {
      form.append(in.is("-") || in.is("+") ? " " + in.next().key() : "");
      amounts.add(in.is("(") ? parenthesized() : in.peek().isName() ? invalid() : primary());
      form.append(TypeSyntax.units(in));
    } while ((in.peek().kind() == Token.Kind.NUMBER || in.peek().kind() == Token.Kind.STRING)
        && TypeSyntax.isUnit(in.peek(1)));
    return new Expr.Operation(form.toString(), amounts, in.since(start));
  }

  private Expr columns(int start) {
    int closer = in.open();
    Expr selector = parser.calls.argument(true);
    in.close(closer);
    return new Expr.Columns(selector, in.since(start));
  }

  private Expr star(@Nullable Expr of, int start) {
    List<Expr.Column> excluded = new ArrayList<>();
    boolean isRich = in.grammar.has(Trait.STAR_EXPRESSIONS);
    boolean isExcept =
        in.is("except", "(")
            && in.grammar.has(Trait.STAR_EXCEPT)
            && !in.isQuery(2)
            && !in.peek(2).is("(");
    for (Syntax.Item item : modifier(isExcept ? "except" : "exclude", isExcept || isRich)) {
      if (item.value() instanceof Expr.Column column && item.aliases().isEmpty()) {
        excluded.add(column);
      } else {
        in.refuse("it excludes something other than a column");
      }
    }
    List<Syntax.Item> replaced = modifier("replace", isRich);
    return new Expr.Star(of, excluded, replaced, modifier("rename", isRich), in.since(start));
  }

  private List<Syntax.Item> modifier(String word, boolean isAllowed) {
    if (!isAllowed || !in.take(word)) {
      return List.of();
    }
    if (!in.is("(")) {
      int start = in.start();
      return List.of(
          word.equals("exclude")
              ? new Syntax.Item(named(), List.of(), in.since(start))
              : parser.expressions.item());
    }
    List<Syntax.Item> items = new ArrayList<>();
    int closer = in.open();
    do {
      items.add(parser.expressions.item());
    } while (in.take(",") && !in.is(")"));
    in.close(closer);
    return items;
  }
}
