package dev.grainline.materialization.internal.locality;

import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a query is local: over several partitions of its inputs, it gives the rows that it
 * gives over each alone. It is a fold over the relational tree. An operator that brings rows
 * together keeps them local only if it matches them on one of their {@link Clocks}.
 */
public final class Locality {
  /** What is known of a node's rows. */
  private sealed interface Rows {}

  /** They are the same for every partition. */
  private record Fixed() implements Rows {}

  /** Each belongs to one partition, and depends on no other. */
  private record Local(Clocks clocks) implements Rows {}

  private record Unknown() implements Rows {}

  private static final Rows FIXED = new Fixed();
  private static final Rows UNKNOWN = new Unknown();

  private final CutQuery query;
  private final Map<Rel, Rows> known = new HashMap<>();

  private Locality(CutQuery query) {
    this.query = query;
  }

  /**
   * The output column that places the rows of many partitions as each alone would be placed;
   * nothing if that cannot be proved. The query must have no tags but relations, and no lookback.
   *
   * @param time the column that the model names, by which rows outside a partition are dropped
   */
  public static Optional<String> placingColumn(CutQuery query, Optional<String> time) {
    Bound bound = query.bound();
    if (!bound.isUnderstood() || !bound.effects().isEmpty() || !bound.problems().isEmpty()) {
      return Optional.empty();
    }
    Locality proof = new Locality(query);
    bound.nodes().forEach(node -> proof.known.put(node, proof.fold(node)));
    Rows result = proof.rows(bound.root().orElseThrow());
    if (!(result instanceof Local local)) {
      return time.filter(unused -> result instanceof Fixed);
    }
    return bound.output().stream()
        .filter(column -> local.clocks().slots().contains(column.slot()))
        .flatMap(column -> column.name().stream())
        .filter(name -> time.map(name::equalsIgnoreCase).orElse(true))
        .findFirst();
  }

  private Rows fold(Rel node) {
    if (node.op() instanceof Op.Scan scan) {
      return scan(node, scan);
    }
    if (!subqueries(node).allMatch(each -> rows(each) instanceof Fixed)) {
      return UNKNOWN;
    }
    List<Rows> inputs = node.inputs().stream().map(this::rows).toList();
    if (inputs.stream().allMatch(Fixed.class::isInstance)) {
      return FIXED;
    }
    if (node.op() instanceof Op.Join join) {
      return join(join, inputs.get(0), inputs.get(1));
    }
    if (!inputs.stream().allMatch(Local.class::isInstance)) {
      return UNKNOWN;
    }
    List<Clocks> clocks = inputs.stream().map(input -> ((Local) input).clocks()).toList();
    if (node.op() instanceof Op.SetOperation operation) {
      return combine(node, operation, clocks);
    }
    if (!keepsPartitionsApart(node.op(), clocks.get(0))) {
      return UNKNOWN;
    }
    Clocks kept = clocks.get(0).of(node.columns(), node.inputs().get(0).columns());
    return new Local(
        node.op() instanceof Op.Project
            ? new Clocks(query.size(), OwnNames.of(kept.slots(), node.columns()))
            : kept);
  }

  private Rows scan(Rel node, Op.Scan scan) {
    Optional<Node> input = query.input(scan);
    if (input.isEmpty() || !input.get().timing().isTimed()) {
      boolean isAsKnownThen =
          input.filter(each -> each.timing().form() == Timing.Form.VERSIONS).isPresent();
      return isAsKnownThen ? UNKNOWN : FIXED;
    }
    List<String> names = query.clocks(input.get());
    return new Local(
        new Clocks(
            query.size(),
            node.columns().stream()
                .filter(slot -> names.stream().anyMatch(name -> name.equalsIgnoreCase(slot.name())))
                .collect(Collectors.toSet())));
  }

  private static boolean keepsPartitionsApart(Op op, Clocks clocks) {
    if (op instanceof Op.Aggregate aggregate) {
      return aggregate.sets().isEmpty()
          && clocks.hasAny(aggregate.keys().stream().map(Slot::value).toList());
    } else if (op instanceof Op.Window window) {
      return window.functions().stream()
          .allMatch(
              each ->
                  each.value() instanceof Scalar.Windowed call && clocks.hasAny(call.partition()));
    } else if (op instanceof Op.Distinct distinct) {
      return clocks.hasAny(distinct.on());
    }
    return op instanceof Op.Filter
        || op instanceof Op.Project
        || op instanceof Op.Alias
        || op instanceof Op.Unnest
        || op instanceof Op.Sort;
  }

  /** A side whose columns an outer join may make NULL loses its clocks. */
  private Rows join(Op.Join join, Rows left, Rows right) {
    Clocks none = new Clocks(query.size(), Set.of());
    if (left instanceof Local first && right instanceof Local second) {
      if (!equates(join.condition(), first.clocks(), second.clocks())) {
        return UNKNOWN;
      }
      return switch (join.kind()) {
        case INNER, CROSS -> new Local(first.clocks().and(second.clocks()));
        case LEFT, SEMI, ANTI -> first;
        case RIGHT -> second;
        case FULL -> new Local(none);
        case POSITIONAL -> UNKNOWN;
      };
    }
    boolean isLeftLocal = left instanceof Local && right instanceof Fixed;
    boolean isRightLocal = left instanceof Fixed && right instanceof Local && !join.isAsOf();
    return switch (join.kind()) {
      case INNER, CROSS -> isLeftLocal ? left : isRightLocal ? right : UNKNOWN;
      case LEFT, SEMI, ANTI -> isLeftLocal ? left : UNKNOWN;
      case RIGHT -> isRightLocal ? right : UNKNOWN;
      case FULL, POSITIONAL -> UNKNOWN;
    };
  }

  private static boolean equates(@Nullable Scalar condition, Clocks left, Clocks right) {
    if (!(condition instanceof Scalar.Call call)) {
      return false;
    }
    List<Scalar> operands = call.arguments();
    if (call.name().equals("and")) {
      return operands.stream().anyMatch(each -> equates(each, left, right));
    }
    return call.name().equals("=")
        && operands.size() == 2
        && ((left.has(operands.get(0)) && right.has(operands.get(1)))
            || (left.has(operands.get(1)) && right.has(operands.get(0))));
  }

  private Rows combine(Rel node, Op.SetOperation operation, List<Clocks> inputs) {
    Set<Slot> clocks = new HashSet<>();
    for (Slot column : node.columns()) {
      if (column.value() instanceof Scalar.Merged merged
          && merged.branches().size() == inputs.size()
          && IntStream.range(0, inputs.size())
              .allMatch(i -> inputs.get(i).has(merged.branches().get(i)))) {
        clocks.add(column);
      }
    }
    // Columns that are not known may stand anywhere among those that are.
    boolean isAligned = node.inputs().stream().allMatch(Rel::isComplete);
    return isAligned && (operation.isUnionAll() || !clocks.isEmpty())
        ? new Local(new Clocks(query.size(), clocks))
        : UNKNOWN;
  }

  /** The queries in a node's own expressions. */
  static Stream<Rel> subqueries(Rel node) {
    return expressions(node)
        .filter(Scalar.Subquery.class::isInstance)
        .map(each -> ((Scalar.Subquery) each).query());
  }

  /** Every part of the expressions that a node computes itself. */
  static Stream<Scalar> expressions(Rel node) {
    Set<Slot> kept = new HashSet<>();
    node.inputs().forEach(input -> kept.addAll(input.columns()));
    return Stream.concat(
            node.deciders().stream(),
            node.columns().stream().filter(slot -> !kept.contains(slot)).map(Slot::value))
        .flatMap(value -> Scalars.all(value).stream());
  }

  private Rows rows(Rel node) {
    return Objects.requireNonNull(known.get(node));
  }
}
