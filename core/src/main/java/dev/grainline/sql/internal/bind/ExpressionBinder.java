package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.bind.Functions.Group;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the expressions of one SELECT. Aggregates and windows stay where they are written. */
final class ExpressionBinder {
  private static final Set<String> RUNS = Set.of("and", "or", "+", "*", "||");
  private static final Set<String> MOMENTS =
      Set.of("'now'", "'today'", "'yesterday'", "'tomorrow'");

  final Resolver resolver;
  final Stars stars;

  /** Where each aggregate, window and call that gives rows is written. */
  @SuppressWarnings("IdentityHashMapUsage") // Equal calls are written in different places.
  final Map<Scalar, Range> ranges = new IdentityHashMap<>();

  boolean hasAggregates;
  boolean hasWindows;
  boolean hasRowMakers;
  boolean hasUnknownCalls;

  private final Binding binding;
  private final QueryBinder queries;
  private final Map<String, Syntax.Window> windows = new HashMap<>();
  private int aggregates;
  private int lambdas;

  ExpressionBinder(Binding binding, QueryBinder queries, List<Query.NamedWindow> named) {
    this.binding = binding;
    this.queries = queries;
    this.resolver = new Resolver(binding);
    this.stars = new Stars(binding, this);
    for (Query.NamedWindow each : named) {
      windows.put(Entries.key(each.name().text()), each.window());
    }
  }

  List<Scalar> bind(List<Expr> exprs, Scope scope) {
    List<Scalar> bound = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      bound.add(bind(expr, scope));
    }
    return bound;
  }

  Scalar bind(Expr expr, Scope scope) {
    binding.spend(1);
    binding.descend(1);
    Scalar bound = value(expr, scope);
    binding.descend(-1);
    return bound;
  }

  private Scalar value(Expr expr, Scope scope) {
    if (expr instanceof Expr.Column column) {
      return column(column, scope);
    } else if (expr instanceof Expr.Literal literal) {
      return literal(literal);
    } else if (expr instanceof Expr.Operation operation) {
      return operation(operation, scope);
    } else if (expr instanceof Expr.Call call) {
      return call(call, scope);
    } else if (expr instanceof Expr.Cast cast) {
      Scalar value = bind(cast.value(), scope);
      boolean isTime = cast.type().startsWith("date") || cast.type().startsWith("time");
      if (isTime
          && value instanceof Scalar.Literal text
          && MOMENTS.contains(Entries.key(text.text()))) {
        binding.effects.add(new Effect(Effect.Kind.CLOCK, text.text(), cast.range()));
      }
      return new Scalar.Cast(value, cast.type(), cast.isTry());
    } else if (expr instanceof Expr.Tag tag) {
      return Reads.isRelation(tag.name())
          ? binding.giveUp("a relation stands where a value should", tag.range())
          : new Scalar.Parameter(tag.name());
    } else if (expr instanceof Expr.Named named) {
      return Scalars.operator(named.name().text() + " :=", List.of(bind(named.value(), scope)));
    } else if (expr instanceof Expr.Field field) {
      return Scalars.operator("." + field.name().text(), List.of(bind(field.value(), scope)));
    } else if (expr instanceof Expr.Lambda lambda) {
      return lambda(lambda, scope);
    } else if (expr instanceof Expr.Subquery subquery) {
      Scalar operand = subquery.operand() == null ? null : bind(subquery.operand(), scope);
      Table table = queries.bind(subquery.query(), scope);
      if (!subquery.form().equals("exists")) {
        binding.wholeInputs.addAll(table.shapedBy());
      }
      return new Scalar.Subquery(subquery.form(), operand, table.rel());
    } else if (expr instanceof Expr.Columns columns) {
      return stars.current(columns, scope);
    }
    return binding.giveUp("a star stands inside an expression", expr.range());
  }

  private static Scalar literal(Expr.Literal literal) {
    return new Scalar.Literal(literal.kind(), literal.text());
  }

  private Scalar column(Expr.Column column, Scope scope) {
    Name first = column.parts().get(0);
    String key = Entries.key(first.text());
    boolean mayBeCall = column.parts().size() == 1 && binding.functions.is(key, Group.BARE);
    boolean isCall = mayBeCall && !first.isQuoted() && binding.has(Trait.RESERVED_CALLS);
    Scalar found = isCall ? null : resolver.find(column.parts(), scope, aggregates > 0);
    if (found != null) {
      return found;
    }
    if (!mayBeCall) {
      return resolver.missing(column.parts(), scope);
    }
    noteEffect(key, 0, column.range());
    return new Scalar.Call(Scalar.Kind.FUNCTION, key, List.of());
  }

  private Scalar operation(Expr.Operation operation, Scope scope) {
    String operator = operation.operator();
    if (operator.equals("unpack") && operation.operands().get(0) instanceof Expr.Columns columns) {
      return Stars.wholeRow(stars.selected(columns, scope));
    }
    // Where a function takes a lambda that the parser does not know of, its names are no columns.
    int doubt =
        operator.equals("->")
                && operation.operands().size() == 2
                && !(operation.operands().get(1) instanceof Expr.Literal)
            ? 1
            : 0;
    binding.leniency += doubt;
    List<Scalar> operands =
        operator.equals("row")
            ? arguments(operation.operands(), scope)
            : bind(operation.operands(), scope);
    binding.leniency -= doubt;
    if (operands.size() > 1
        && operands.get(0) instanceof Scalar.Call left
        && left.name().equals(operator)
        && left.arguments().size() > 1
        && RUNS.contains(operator)) {
      operands.remove(0);
      operands.addAll(0, left.arguments());
    }
    if (operator.equals("row") && binding.has(Trait.BORROWED_NAMES)) {
      addNames(operation.operands(), operands);
    }
    return Scalars.operator(operator, operands);
  }

  private List<Scalar> arguments(List<Expr> exprs, Scope scope) {
    List<Scalar> bound = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      bound.add(expr instanceof Expr.Star star ? stars.asRow(star, scope) : bind(expr, scope));
    }
    return bound;
  }

  /** Adds the names that become a struct's fields, so that a change of one is a change. */
  private static void addNames(List<Expr> written, List<Scalar> bound) {
    for (Expr argument : written) {
      if (argument instanceof Expr.Column column) {
        bound.add(Scalars.keyword(column.parts().get(column.parts().size() - 1).text()));
      }
    }
  }

  private Scalar lambda(Expr.Lambda lambda, Scope scope) {
    Entries parameters = new Entries();
    for (Name name : lambda.parameters()) {
      Scalar variable =
          Scalars.operator(
              "variable " + binding.depth + "." + lambdas + "." + parameters.all().size(),
              List.of());
      parameters.add(Entry.item(binding.spell(name), variable, true, name.range()));
    }
    lambdas++;
    Scalar body =
        bind(
            lambda.body(),
            new Scope(Scope.Kind.LAMBDA, parameters, List.of(), binding.depth, scope));
    lambdas--;
    return Scalars.operator("lambda " + lambda.parameters().size(), List.of(body));
  }

  private Scalar call(Expr.Call call, Scope scope) {
    Functions functions = binding.functions;
    List<Name> qualifier = call.name().subList(0, call.name().size() - 1);
    String name = Entries.key(call.name().get(qualifier.size()).text());
    List<Scalar> arguments = new ArrayList<>();
    if (!qualifier.isEmpty() && !isSystemSchema(qualifier)) {
      boolean isMethod = binding.has(Trait.METHOD_CALLS) && functions.isKnown(name);
      Scalar receiver = isMethod ? resolver.find(qualifier, scope, aggregates > 0) : null;
      if (receiver == null) {
        name = String.join(".", call.name().stream().map(Name::text).toList());
      } else {
        arguments.add(receiver);
      }
    }
    boolean isKnown = functions.isKnown(name);
    boolean hasClauses =
        call.isDistinct()
            || call.filter() != null
            || !call.order().isEmpty()
            || !call.modifiers().isEmpty();
    boolean isAggregate =
        call.over() == null && (functions.is(name, Group.AGGREGATE) || (hasClauses && !isKnown));
    List<Expr> written = call.arguments();
    if (written.size() == 3
        && written.get(0) instanceof Expr.Column unit
        && functions.is(name, Group.UNIT_FIRST)) {
      arguments.add(Scalars.keyword(Entries.key(unit.parts().get(0).text())));
      written = written.subList(1, 3);
    }
    aggregates += isAggregate ? 1 : 0;
    binding.leniency += isKnown ? 0 : 1;
    arguments.addAll(arguments(written, scope));
    binding.leniency -= isKnown ? 0 : 1;
    if (functions.is(name, Group.NAMING)) {
      addNames(written, arguments);
    }
    noteEffect(name, arguments.size(), call.range());
    if (!isKnown) {
      binding.effects.add(new Effect(Effect.Kind.UNKNOWN_FUNCTION, name, call.range()));
    }
    Scalar bound;
    if (isAggregate || call.over() != null) {
      Scalar filter = call.filter() == null ? null : bind(call.filter(), scope);
      Scalar.Aggregate function =
          new Scalar.Aggregate(
              name,
              arguments,
              call.isDistinct(),
              filter,
              keys(call.order(), scope),
              call.modifiers());
      bound =
          call.over() == null
              ? aggregate(function, call.range())
              : windowed(function, call.over(), scope);
    } else if (hasClauses) {
      bound = binding.giveUp(name + " is called as an aggregate", call.range());
    } else if (functions.is(name, Group.ROWS)) {
      hasRowMakers = true;
      bound = new Scalar.Call(Scalar.Kind.SET_RETURNING, name, arguments);
    } else if (isKnown) {
      return new Scalar.Call(Scalar.Kind.FUNCTION, name, arguments);
    } else {
      hasUnknownCalls = true;
      bound = new Scalar.Call(Scalar.Kind.UNKNOWN, name, arguments);
    }
    aggregates -= isAggregate ? 1 : 0;
    ranges.put(bound, call.range());
    return bound;
  }

  private boolean isSystemSchema(List<Name> qualifier) {
    return qualifier.size() == 1 && qualifier.get(0).text().equalsIgnoreCase("pg_catalog");
  }

  private void noteEffect(String name, int arguments, Range range) {
    Effect.Kind kind = binding.functions.effect(name, arguments);
    if (kind != null) {
      binding.effects.add(new Effect(kind, name, range));
    }
  }

  private Scalar aggregate(Scalar.Aggregate call, Range range) {
    boolean readsOwn = false;
    boolean readsOuter = false;
    for (Scalar part : Scalars.all(call)) {
      Slot slot = Scalars.slot(part);
      readsOwn |= slot != null && slot.depth() == binding.depth;
      readsOuter |= slot != null && slot.depth() != binding.depth;
    }
    if (readsOuter && !readsOwn) {
      if (binding.types.isForShape) {
        return call;
      }
      binding.giveUp("an aggregate in a subquery belongs to the query around it", range);
    }
    hasAggregates = true;
    return call;
  }

  private Scalar windowed(Scalar.Aggregate call, Syntax.Window over, Scope scope) {
    hasWindows = true;
    List<Expr> partition = over.partition();
    List<Syntax.Order> order = over.order();
    Syntax.Window framed = over;
    int hops = 0;
    for (Name base = over.base(); base != null; ) {
      binding.spend(1);
      Syntax.Window named = windows.get(Entries.key(base.text()));
      if (named == null || hops++ > windows.size()) {
        return binding.giveUp("the window " + base.text() + " is not defined", base.range());
      }
      partition = partition.isEmpty() ? named.partition() : partition;
      order = order.isEmpty() ? named.order() : order;
      framed = framed.frame().isEmpty() ? named : framed;
      base = named.base();
    }
    return new Scalar.Windowed(
        call,
        bind(partition, scope),
        keys(order, scope),
        framed.frame(),
        bind(framed.bounds(), scope));
  }

  private List<Scalar.SortKey> keys(List<Syntax.Order> order, Scope scope) {
    List<Scalar.SortKey> keys = new ArrayList<>(order.size());
    for (Syntax.Order each : order) {
      keys.add(new Scalar.SortKey(bind(each.key(), scope), each.direction()));
    }
    return keys;
  }
}
