package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Range;
import java.util.ArrayList;
import java.util.List;

/**
 * A node of the relational tree. Nodes are equal only to themselves, and a CTE's is shared by all
 * that read it. The tree may be thousands of nodes high, so fold it with a loop over {@link
 * Bound#nodes()}, and never by recursion.
 */
public final class Rel {
  private final int id;
  private final Op op;
  private final List<Rel> inputs;
  private final List<Slot> columns;
  private final Range range;

  Rel(int id, Op op, List<Rel> inputs, List<Slot> columns, Range range) {
    this.id = id;
    this.op = op;
    this.inputs = inputs;
    this.columns = columns;
    this.range = range;
  }

  /** Greater than that of each of its inputs and subqueries. */
  public int id() {
    return id;
  }

  public Op op() {
    return op;
  }

  public List<Rel> inputs() {
    return inputs;
  }

  public List<Slot> columns() {
    return columns;
  }

  public Range range() {
    return range;
  }

  /** Whether each of its columns is listed. */
  public boolean isComplete() {
    for (Slot column : columns) {
      if (column.isRest()) {
        return false;
      }
    }
    return true;
  }

  /** The expressions that decide which rows it has, and in what order. */
  public List<Scalar> deciders() {
    List<Scalar> deciders = new ArrayList<>();
    if (op instanceof Op.Filter filter) {
      deciders.add(filter.condition());
    } else if (op instanceof Op.Join join && join.condition() != null) {
      deciders.add(join.condition());
    } else if (op instanceof Op.Aggregate aggregate) {
      deciders.addAll(Scalars.refs(aggregate.keys()));
    } else if (op instanceof Op.Unnest unnest) {
      deciders.addAll(Scalars.refs(unnest.elements()));
    } else if (op instanceof Op.Function function) {
      deciders.add(function.call());
    } else if (op instanceof Op.Distinct distinct) {
      deciders.addAll(distinct.on());
    } else if (op instanceof Op.Sort sort) {
      sort.keys().forEach(key -> deciders.add(key.value()));
    } else if (op instanceof Op.Limit limit) {
      deciders.addAll(limit.bounds());
    } else if (op instanceof Op.Opaque opaque) {
      deciders.addAll(opaque.deciders());
    } else if (op instanceof Op.Recursive
        || (op instanceof Op.SetOperation set && !set.isUnionAll())) {
      deciders.addAll(Scalars.refs(columns));
    }
    return deciders;
  }

  @Override
  public String toString() {
    return op.getClass().getSimpleName() + "#" + id + columns;
  }
}
