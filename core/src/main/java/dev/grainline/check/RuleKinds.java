package dev.grainline.check;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;

/** What the manual calls the kind of each rule. */
final class RuleKinds {
  private static final Map<Class<? extends Rule>, String> NAMES =
      Map.ofEntries(
          entry(AcceptedValues.class, "accepted_values"),
          entry(Expression.class, "expression"),
          entry(Grain.class, "grain"),
          entry(Matches.class, "pattern"),
          entry(MaxDeleted.class, "max_deleted"),
          entry(Mean.class, "mean"),
          entry(NotNull.class, "not_null"),
          entry(NullRate.class, "null_rate"),
          entry(Range.class, "range"),
          entry(Relationship.class, "relationships"),
          entry(RowCount.class, "row_count"),
          entry(SqlTest.class, "sql"),
          entry(Unique.class, "unique"),
          entry(Volume.class, "volume"));

  private RuleKinds() {}

  /** Nothing for a rule that another package generates. */
  static Optional<String> of(Rule rule) {
    return Optional.ofNullable(NAMES.get(rule.getClass()));
  }
}
