package dev.grainline.sql.internal.parse;

import java.util.ArrayList;
import java.util.List;

/** Reads PIVOT and UNPIVOT, both after a relation and as statements. */
final class PivotParser {
  private final Parser parser;
  private final Cursor in;

  PivotParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  From pivot(From input, int start) {
    int closer = in.open();
    List<Syntax.Item> aggregates = items();
    in.expect("for");
    List<From.PivotKey> keys = new ArrayList<>();
    do {
      keys.add(key());
    } while (in.isAtName());
    List<Expr> groups = groups();
    in.close(closer);
    return new From.Pivot(input, aggregates, keys, groups, in.since(start));
  }

  From pivotStatement(int start) {
    From input = parser.relations.joined();
    List<From.PivotKey> keys = new ArrayList<>();
    if (in.take("on")) {
      do {
        keys.add(key());
      } while (in.take(","));
    }
    List<Syntax.Item> aggregates = in.take("using") ? items() : List.of();
    return new From.Pivot(input, aggregates, keys, groups(), in.since(start));
  }

  private List<Expr> groups() {
    return in.take("group", "by") ? parser.expressions.list() : List.of();
  }

  private From.PivotKey key() {
    Expr key = parser.expressions.value();
    return new From.PivotKey(key, in.take("in") ? enclosedItems() : List.of());
  }

  From unpivot(From input, int start) {
    boolean keepsNulls = !in.take("exclude", "nulls") && in.take("include", "nulls");
    int closer = in.open();
    List<Name> values = in.is("(") ? in.names() : List.of(in.name());
    in.expect("for");
    Name label = in.name();
    in.expect("in");
    List<Syntax.Item> columns = enclosedItems();
    in.close(closer);
    return new From.Unpivot(input, values, label, columns, keepsNulls, in.since(start));
  }

  From unpivotStatement(int start) {
    From input = parser.relations.joined();
    in.expect("on");
    List<Syntax.Item> columns = items();
    Name label = new Name("name", false, in.since(start));
    List<Name> values = new ArrayList<>();
    if (in.take("into", "name")) {
      label = in.name();
      if (!in.take("values")) {
        in.expect("value");
      }
      do {
        values.addAll(in.is("(") ? in.names() : List.of(in.name()));
      } while (in.take(","));
    } else {
      values.add(new Name("value", false, in.since(start)));
    }
    return new From.Unpivot(input, values, label, columns, false, in.since(start));
  }

  private List<Syntax.Item> enclosedItems() {
    int closer = in.open();
    List<Syntax.Item> items = items();
    in.close(closer);
    return items;
  }

  private List<Syntax.Item> items() {
    List<Syntax.Item> items = new ArrayList<>();
    do {
      items.add(parser.expressions.item());
    } while (in.takesMore());
    return items;
  }
}
