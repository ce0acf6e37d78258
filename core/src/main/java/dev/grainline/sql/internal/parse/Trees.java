package dev.grainline.sql.internal.parse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks syntax trees, without recursion. */
public final class Trees {
  private Trees() {}

  /** A node and all below it, each before its children. */
  public static List<Syntax> all(Syntax root) {
    List<Syntax> all = new ArrayList<>();
    Deque<Syntax> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Syntax node = waiting.pop();
      all.add(node);
      List<Syntax> children = children(node);
      for (int i = children.size() - 1; i >= 0; i--) {
        waiting.push(children.get(i));
      }
    }
    return all;
  }

  static int height(Syntax root) {
    int height = 0;
    for (List<Syntax> level = List.of(root); !level.isEmpty(); height++) {
      List<Syntax> next = new ArrayList<>();
      for (Syntax node : level) {
        next.addAll(children(node));
      }
      level = next;
    }
    return height;
  }

  public static List<Syntax> children(Syntax node) {
    Children children = new Children();
    if (node instanceof Expr expr) {
      children.ofExpr(expr);
    } else if (node instanceof Query query) {
      children.ofQuery(query);
    } else if (node instanceof From from) {
      children.ofFrom(from);
    } else if (node instanceof Syntax.Item item) {
      children.add(item.value());
    } else if (node instanceof Syntax.Order order) {
      children.add(order.key());
    } else if (node instanceof Syntax.Window window) {
      children.add(window.partition()).add(window.order()).add(window.bounds());
    } else if (node instanceof Syntax.Cte cte) {
      children.add(cte.query());
    }
    return children.nodes;
  }

  private static final class Children {
    private final List<Syntax> nodes = new ArrayList<>();

    Children add(@Nullable Syntax node) {
      if (node != null) {
        nodes.add(node);
      }
      return this;
    }

    Children add(List<? extends Syntax> more) {
      nodes.addAll(more);
      return this;
    }

    void ofExpr(Expr expr) {
      if (expr instanceof Expr.Operation operation) {
        add(operation.operands());
      } else if (expr instanceof Expr.Call call) {
        add(call.arguments()).add(call.order()).add(call.filter()).add(call.over());
      } else if (expr instanceof Expr.Named named) {
        add(named.value());
      } else if (expr instanceof Expr.Cast cast) {
        add(cast.value());
      } else if (expr instanceof Expr.Field field) {
        add(field.value());
      } else if (expr instanceof Expr.Lambda lambda) {
        add(lambda.body());
      } else if (expr instanceof Expr.Subquery subquery) {
        add(subquery.operand()).add(subquery.query());
      } else if (expr instanceof Expr.Star star) {
        add(star.of()).add(star.excluded()).add(star.replaced()).add(star.renamed());
      } else if (expr instanceof Expr.Columns columns) {
        add(columns.selector());
      }
    }

    void ofQuery(Query query) {
      if (query instanceof Query.Select select) {
        add(select.distinctOn()).add(select.items()).add(select.from()).add(select.where());
        Query.GroupBy groupBy = select.groupBy();
        add(groupBy == null ? List.of() : groupBy.elements()).add(select.having());
        select.windows().forEach(named -> add(named.window()));
        add(select.qualify());
      } else if (query instanceof Query.SetOperation operation) {
        add(operation.operands());
      } else if (query instanceof Query.Values values) {
        values.rows().forEach(this::add);
      } else if (query instanceof Query.With with) {
        add(with.ctes()).add(with.body());
      } else if (query instanceof Query.Ordered ordered) {
        add(ordered.body()).add(ordered.order()).add(ordered.bounds());
      }
    }

    void ofFrom(From from) {
      if (from instanceof From.Function function) {
        add(function.call());
      } else if (from instanceof From.Derived derived) {
        add(derived.query());
      } else if (from instanceof From.Aliased aliased) {
        add(aliased.input());
      } else if (from instanceof From.Join join) {
        add(join.left()).add(join.right()).add(join.on());
      } else if (from instanceof From.Pivot pivot) {
        add(pivot.input()).add(pivot.aggregates());
        pivot.keys().forEach(key -> add(key.key()).add(key.values()));
        add(pivot.groups());
      } else if (from instanceof From.Unpivot unpivot) {
        add(unpivot.input()).add(unpivot.columns());
      } else if (from instanceof From.Sample sample) {
        add(sample.input());
      }
    }
  }
}
