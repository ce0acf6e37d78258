package dev.grainline.materialization.internal.locality;

import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.InputColumn;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.Range;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A place where a query certainly brings together rows of different partitions.
 *
 * @param what says how, as a clause
 */
public record Crossing(String what, Range range) {
  /** The first in a query that has no lookback, and whose rows are placed by {@code time}. */
  public static Optional<Crossing> in(CutQuery query, String time) {
    Bound bound = query.bound();
    Set<InputColumn> placing = query.output(time).map(Output::origins).orElse(Set.of());
    Predicate<Scalar> mayTellTime =
        key ->
            !isCoarse(key, query)
                && bound.origins(key).stream()
                    .anyMatch(
                        column ->
                            column.isAny()
                                || query.isTime(column)
                                || placing.contains(column)
                                || column.name().equalsIgnoreCase(time));
    Set<Rel> timed = new HashSet<>();
    Set<Rel> correlated = new HashSet<>();
    for (Rel node : bound.nodes()) {
      if (node.op() instanceof Op.Scan scan
          ? query.input(scan).filter(input -> input.timing().isTimed()).isPresent()
          : node.inputs().stream().anyMatch(timed::contains)) {
        timed.add(node);
      }
      // What reads an outer row may be kept to that row's partition.
      if (node.inputs().stream().anyMatch(correlated::contains) || readsOuterRow(node)) {
        correlated.add(node);
      }
      Optional<Crossing> found =
          timed.contains(node) && !correlated.contains(node)
              ? at(node, keys -> keys.stream().noneMatch(mayTellTime))
              : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return bound.output().stream()
        .map(Output::slot)
        .filter(slot -> followed(slot.value()) instanceof Scalar.Parameter)
        .map(slot -> new Crossing("this column would hold one bound of all of them", slot.range()))
        .findFirst();
  }

  private static Optional<Crossing> at(Rel node, Predicate<List<Scalar>> ignoreTime) {
    Op op = node.op();
    if (op instanceof Op.Window window) {
      return window.functions().stream()
          .filter(
              each ->
                  each.value() instanceof Scalar.Windowed call && ignoreTime.test(call.partition()))
          .map(each -> new Crossing("this window would span them", each.range()))
          .findFirst();
    }
    if (op instanceof Op.Aggregate aggregate
        && ignoreTime.test(aggregate.keys().stream().map(Slot::value).toList())) {
      return Optional.of(new Crossing("this query's groups would span them", node.range()));
    }
    if (op instanceof Op.Distinct distinct && ignoreTime.test(distinct.on())) {
      return Optional.of(new Crossing("this DISTINCT would span them", node.range()));
    }
    return op instanceof Op.Limit
        ? Optional.of(new Crossing("this limit would apply to all of them together", node.range()))
        : Optional.empty();
  }

  private static boolean readsOuterRow(Rel node) {
    Set<Slot> own = new HashSet<>(node.columns());
    node.inputs().forEach(input -> own.addAll(input.columns()));
    // A bare name that an open relation may have is taken to be that relation's.
    Set<Scalar> unsure =
        Locality.expressions(node)
            .filter(Scalar.Either.class::isInstance)
            .flatMap(either -> Scalars.children(either).stream())
            .collect(Collectors.toSet());
    return Locality.expressions(node)
        .filter(each -> !unsure.contains(each))
        .map(Scalars::slot)
        .anyMatch(slot -> slot != null && !own.contains(slot));
  }

  /** Whether a key is a time that is rounded down to more than a partition. */
  private static boolean isCoarse(Scalar key, CutQuery query) {
    return Clocks.truncation(followed(key))
        .filter(cut -> cut.size().compareTo(query.size()) > 0 || isCoarse(cut.time(), query))
        .isPresent();
  }

  /** The expression that a column is a copy of. */
  private static Scalar followed(Scalar value) {
    Scalar found = value;
    while (found instanceof Scalar.Ref ref) {
      found = ref.slot().value();
    }
    return found;
  }
}
