package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the keys of ORDER BY and DISTINCT ON, which may name an item or give its position. */
final class Ordering {

  private Ordering() {}

  /** The item at the position that an expression gives, or null if it is no position. */
  static @Nullable Scalar position(Expr expr, Entries items, Binding binding) {
    if (!(expr instanceof Expr.Literal literal) || literal.kind() != Expr.Literal.Kind.NUMBER) {
      return null;
    }
    String text = literal.text();
    int position = Types.isSmallInteger(text) ? Integer.parseInt(text) : 0;
    if (position < 1 || position > items.all().size() || isAfterRest(items, position)) {
      return binding.giveUp("it is not known which column is number " + text, expr.range());
    }
    Scalar value = items.all().get(position - 1).value();
    binding.spend(Scalars.all(value).size());
    return value;
  }

  /** The listed columns of an open relation are in no known order. */
  private static boolean isAfterRest(Entries items, int position) {
    if (items.rests().isEmpty()) {
      return false;
    }
    return items.all().get(position - 1).range().to() > items.rests().get(0).range().from()
        || items.all().get(position - 1).range().equals(items.rests().get(0).range());
  }

  static List<Scalar.SortKey> keys(
      List<Syntax.Order> order,
      Entries items,
      Scope scope,
      ExpressionBinder expressions,
      Binding binding) {
    List<Scalar.SortKey> keys = new ArrayList<>();
    for (Syntax.Order each : order) {
      for (Scalar value : values(each.key(), items, scope, expressions, binding)) {
        keys.add(new Scalar.SortKey(value, each.direction()));
      }
    }
    return keys;
  }

  static List<Scalar> values(
      Expr key, Entries items, Scope scope, ExpressionBinder expressions, Binding binding) {
    if (key instanceof Expr.Star star && star.of() == null && star.excluded().isEmpty()) {
      binding.spend(items.all().size());
      return items.values();
    }
    if (key instanceof Expr.Operation collated && collated.operator().startsWith("collate")) {
      List<Scalar> values = values(collated.operands().get(0), items, scope, expressions, binding);
      return List.of(Scalars.operator(collated.operator(), values));
    }
    Scalar position = position(key, items, binding);
    if (position != null) {
      return List.of(position);
    }
    if (key instanceof Expr.Column column && column.parts().size() == 1) {
      Name name = column.parts().get(0);
      List<Entry> named = items.named(name.text());
      if (!named.isEmpty()) {
        Scalar value = Scalars.either(new Entries(named).values());
        if (binding.has(Trait.EXACT_NAMES) && !binding.spell(name).equals(named.get(0).name())) {
          binding.giveUp("a name differs from a column's only in case", name.range());
        }
        binding.spend(Scalars.all(value).size());
        binding.references.add(new Reference(name, value));
        return List.of(value);
      }
    }
    return new Entries(expressions.stars.repeat(key, scope)).values();
  }
}
