package dev.grainline.check;

import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Internal;
import dev.grainline.model.Reference;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.List;
import java.util.Optional;

/**
 * One test of a model or a source.
 *
 * @param name unique among the tests that its owner declares
 * @param column the column that it was declared on, which {@code {{column}}} renders
 * @param storesFailures whether the rows at fault are kept in a file
 */
public record Check(
    String name,
    Severity severity,
    Location at,
    Optional<String> column,
    Rule rule,
    boolean storesFailures) {
  public Check(String name, Severity severity, Location at, Optional<String> column, Rule rule) {
    this(name, severity, at, column, rule, false);
  }

  /** Whether it is a {@code unique} test across partitions. */
  @Internal
  public boolean spansTable() {
    return Tolerant.bare(rule) instanceof Unique unique && unique.spansTable();
  }

  /** Its kind, such as {@code not_null}. A generated test's name starts with its kind. */
  @Internal
  public String kind() {
    return RuleKinds.of(Tolerant.bare(rule)).orElseGet(() -> name.replaceFirst("\\(.*", ""));
  }

  /** The user's SQL in it, filters included. */
  public List<Template> templates() {
    return rule.templates();
  }

  /** The relations that it names outside SQL. */
  public List<Reference> references() {
    return rule.references();
  }

  /** Whether it judges each row by itself, so that failing rows can be set aside. */
  public boolean isRowLevel() {
    return rule instanceof RowRule;
  }

  /** Whether it can be applied to an entity history only. */
  public boolean needsHistory() {
    return rule instanceof MaxDeleted;
  }

  /** Whether it compares a partition with those before it. */
  public boolean needsPartitions() {
    return lookback(PartitionSize.DAY).amount() > 0;
  }

  /** How far before a partition it reads. */
  public Span lookback(PartitionSize size) {
    return rule.lookback(size);
  }

  /** Whether its SQL is a query, and not conditions on a row. */
  @Internal
  public boolean isQuery() {
    return Tolerant.bare(rule) instanceof SqlTest;
  }

  /** The columns that it names in its {@link #references}. */
  @Internal
  public List<String> referencedColumns() {
    return Tolerant.bare(rule) instanceof Relationship relationship
        ? relationship.fields()
        : List.of();
  }
}
