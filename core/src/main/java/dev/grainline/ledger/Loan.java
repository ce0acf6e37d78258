package dev.grainline.ledger;

import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import java.time.LocalDateTime;
import java.util.Map;

/**
 * What an environment takes from production.
 *
 * @param states the sources and models that are read where production has them, and never written
 * @param floors for models that are built only from some partition on, where that starts
 * @param seeds for those of them that have state, the table that holds it up to there
 */
public record Loan(
    Map<Ref, NodeState> states, Map<Ref, LocalDateTime> floors, Map<Ref, TableName> seeds) {
  static final Loan NONE = new Loan(Map.of(), Map.of(), Map.of());
}
