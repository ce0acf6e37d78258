package dev.grainline.maintenance.internal;

import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.model.Ref;
import dev.grainline.run.Warehouse;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells whether an earlier version of a table may hold what has been erased since. */
public final class Erasures {
  private Erasures() {}

  /**
   * The first run that erased from a source or model, or from what it is built of, after a place in
   * the ledger.
   */
  public static Optional<String> since(
      Warehouse warehouse, Session session, Ref ref, long sequence) {
    Set<Ref> upstream = new HashSet<>(warehouse.project().graph().ancestors(List.of(ref)));
    upstream.add(ref);
    return warehouse.ledger().entries(session, Entry.ERASE, Optional.empty()).stream()
        .filter(erasure -> erasure.sequence() > sequence)
        .filter(
            erasure ->
                upstream.contains(erasure.entry().node())
                    || !warehouse.project().has(erasure.entry().node()))
        .map(Entry.Recorded::runId)
        .findFirst();
  }
}
