package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Walks and rebuilds expressions. None of this goes into a slot's value or a subquery. */
public final class Scalars {
  static final Scalar NULL = new Scalar.Literal(Expr.Literal.Kind.NULL, "null");

  private Scalars() {}

  /** The operands. Those of a windowed call are its function's and its window's. */
  public static List<Scalar> children(Scalar scalar) {
    if (scalar instanceof Scalar.Ref || scalar instanceof Scalar.Literal) {
      return List.of();
    } else if (scalar instanceof Scalar.Call call) {
      return call.arguments();
    } else if (scalar instanceof Scalar.Cast cast) {
      return List.of(cast.value());
    } else if (scalar instanceof Scalar.Either either) {
      return either.choices();
    } else if (scalar instanceof Scalar.Merged merged) {
      return merged.branches();
    } else if (scalar instanceof Scalar.Subquery subquery && subquery.operand() != null) {
      return List.of(subquery.operand());
    } else if (scalar instanceof Scalar.Aggregate aggregate) {
      return operands(aggregate);
    } else if (scalar instanceof Scalar.Windowed windowed) {
      List<Scalar> children = operands(windowed.call());
      children.addAll(windowed.partition());
      for (Scalar.SortKey key : windowed.order()) {
        children.add(key.value());
      }
      children.addAll(windowed.bounds());
      return children;
    }
    return List.of();
  }

  private static List<Scalar> operands(Scalar.Aggregate aggregate) {
    List<Scalar> children = new ArrayList<>(aggregate.arguments());
    if (aggregate.filter() != null) {
      children.add(aggregate.filter());
    }
    for (Scalar.SortKey key : aggregate.order()) {
      children.add(key.value());
    }
    return children;
  }

  /** An expression and all its parts, each before its own. */
  public static List<Scalar> all(Scalar root) {
    List<Scalar> all = new ArrayList<>();
    all.add(root);
    for (int i = 0; i < all.size(); i++) {
      List<Scalar> children = children(all.get(i));
      if (!children.isEmpty()) {
        all.addAll(children);
      }
    }
    return all;
  }

  public static boolean has(Scalar root, Predicate<Scalar> test) {
    if (test.test(root)) {
      return true;
    }
    for (Scalar child : children(root)) {
      if (has(child, test)) {
        return true;
      }
    }
    return false;
  }

  /** The slot that an expression names, if it is a column. */
  public static @Nullable Slot slot(Scalar scalar) {
    return scalar instanceof Scalar.Ref ref
        ? ref.slot()
        : scalar instanceof Scalar.Unlisted unlisted ? unlisted.rest() : null;
  }

  static int height(Scalar root) {
    int below = 0;
    for (Scalar child : children(root)) {
      below = Math.max(below, height(child));
    }
    return below + 1;
  }

  static boolean is(Scalar scalar, Scalar.Kind kind) {
    return scalar instanceof Scalar.Call call && call.kind() == kind;
  }

  /** Whether it is computed over several rows, or gives several. */
  static boolean spansRows(Scalar scalar) {
    return scalar instanceof Scalar.Aggregate
        || scalar instanceof Scalar.Windowed
        || is(scalar, Scalar.Kind.SET_RETURNING);
  }

  static Scalar operator(String name, List<Scalar> operands) {
    return new Scalar.Call(Scalar.Kind.OPERATOR, name, operands);
  }

  static Scalar keyword(String text) {
    return new Scalar.Literal(Expr.Literal.Kind.KEYWORD, text);
  }

  static Scalar either(List<Scalar> choices) {
    if (choices.size() == 1) {
      return choices.get(0);
    }
    List<Scalar> distinct = List.copyOf(new LinkedHashSet<>(choices));
    return distinct.size() == 1 ? distinct.get(0) : new Scalar.Either(distinct);
  }

  static Scalar and(List<Scalar> conditions) {
    return conditions.size() == 1 ? conditions.get(0) : operator("and", conditions);
  }

  static List<Scalar> refs(List<Slot> slots) {
    List<Scalar> refs = new ArrayList<>(slots.size());
    for (Slot slot : slots) {
      refs.add(slot.ref());
    }
    return refs;
  }

  /** The same expression with each of its operands replaced. */
  static Scalar map(Scalar scalar, UnaryOperator<Scalar> change) {
    if (scalar instanceof Scalar.Call call) {
      return new Scalar.Call(call.kind(), call.name(), map(call.arguments(), change));
    } else if (scalar instanceof Scalar.Cast cast) {
      return new Scalar.Cast(change.apply(cast.value()), cast.type(), cast.isTry());
    } else if (scalar instanceof Scalar.Either either) {
      return new Scalar.Either(map(either.choices(), change));
    } else if (scalar instanceof Scalar.Subquery subquery && subquery.operand() != null) {
      return new Scalar.Subquery(
          subquery.form(), change.apply(subquery.operand()), subquery.query());
    } else if (scalar instanceof Scalar.Aggregate aggregate) {
      return mapOperands(aggregate, change);
    } else if (scalar instanceof Scalar.Windowed windowed) {
      return new Scalar.Windowed(
          mapOperands(windowed.call(), change),
          map(windowed.partition(), change),
          mapKeys(windowed.order(), change),
          windowed.frame(),
          map(windowed.bounds(), change));
    }
    return scalar;
  }

  static List<Scalar> map(List<Scalar> scalars, UnaryOperator<Scalar> change) {
    List<Scalar> changed = new ArrayList<>(scalars.size());
    for (Scalar scalar : scalars) {
      changed.add(change.apply(scalar));
    }
    return changed;
  }

  private static Scalar.Aggregate mapOperands(Scalar.Aggregate call, UnaryOperator<Scalar> change) {
    return new Scalar.Aggregate(
        call.name(),
        map(call.arguments(), change),
        call.isDistinct(),
        call.filter() == null ? null : change.apply(call.filter()),
        mapKeys(call.order(), change),
        call.modifiers());
  }

  static List<Scalar.SortKey> mapKeys(List<Scalar.SortKey> keys, UnaryOperator<Scalar> change) {
    List<Scalar.SortKey> changed = new ArrayList<>(keys.size());
    for (Scalar.SortKey key : keys) {
      changed.add(new Scalar.SortKey(change.apply(key.value()), key.direction()));
    }
    return changed;
  }
}
