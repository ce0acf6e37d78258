package dev.grainline.materialization.internal.columns;

import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.model.Ref;
import dev.grainline.sql.internal.bind.Bound;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What is known of the columns of a source or a model. Each {@code from}, with {@code uses}, holds
 * at least every column of its direct inputs that it reads. Rejects count as their owner.
 *
 * @param isUnderstood if not, it uses every column of each input
 * @param uses the columns that filter, join, group, order, time or delete its rows
 * @param wholeInputs the inputs in which a new, lost or moved column can change it, though it names
 *     none
 * @param rowsFingerprint equal for two definitions that give the same rows; absent where that
 *     cannot be told, or was not asked for
 * @param query its hand-written SQL, if that was asked for
 * @param problems the names in its definition that the engine is sure to refuse
 */
public record NodeColumns(
    boolean isUnderstood,
    Flow flow,
    Set<ColumnRef> uses,
    Set<Ref> wholeInputs,
    Optional<String> rowsFingerprint,
    Optional<Bound> query,
    List<Diagnostic> problems) {

  public static NodeColumns ofSource(Flow flow, List<Diagnostic> problems) {
    return new NodeColumns(
        true, flow, Set.of(), Set.of(), Optional.empty(), Optional.empty(), problems);
  }

  /** The columns that are known; all of them, in the table's order, if {@link #isComplete}. */
  public List<TracedColumn> output() {
    return flow.columns();
  }

  public boolean isComplete() {
    return flow.unlisted().isEmpty();
  }

  /** Every input column that it reads, for values or for rows. */
  public Set<ColumnRef> reads() {
    return Flow.union(flow.from(), uses);
  }
}
