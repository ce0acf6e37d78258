package dev.grainline.materialization.internal.locality;

import dev.grainline.engine.TimeSql;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.From;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds whether a query can put another value in a {@code ds} that it passes on under that name: by
 * a union, an outer join or grouping sets.
 */
final class AlteredDs {
  private final Set<Slot> altered = new HashSet<>();

  private AlteredDs() {}

  static boolean in(CutQuery query) {
    if (!query.bound().isUnderstood()) {
      return true;
    }
    AlteredDs found = new AlteredDs();
    query.bound().nodes().forEach(found::add);
    return query.output(TimeSql.DS).map(Output::slot).filter(found.altered::contains).isPresent();
  }

  private void add(Rel node) {
    if (node.op() instanceof Op.Join join) {
      if (join.kind() == From.JoinKind.RIGHT || join.kind() == From.JoinKind.FULL) {
        altered.addAll(node.inputs().get(0).columns());
      }
      if (join.kind() == From.JoinKind.LEFT || join.kind() == From.JoinKind.FULL) {
        altered.addAll(node.inputs().get(1).columns());
      }
    } else if (node.op() instanceof Op.Aggregate aggregate && !aggregate.sets().isEmpty()) {
      altered.addAll(aggregate.keys());
    }
    node.columns().stream().filter(column -> isAltered(column.value())).forEach(altered::add);
  }

  private boolean isAltered(Scalar value) {
    return Scalars.has(value, part -> altered.contains(Scalars.slot(part)))
        || (value instanceof Scalar.Merged merged
            && !merged.branches().stream().allMatch(AlteredDs::isNamedDs));
  }

  private static boolean isNamedDs(Scalar value) {
    return value instanceof Scalar.Ref ref && TimeSql.DS.equalsIgnoreCase(ref.slot().name());
  }
}
