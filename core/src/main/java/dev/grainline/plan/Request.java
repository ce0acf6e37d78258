package dev.grainline.plan;

import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import java.util.Optional;
import java.util.Set;

/** What a command asks to have built. */
public sealed interface Request {
  /** The selected models. */
  Set<Ref> models();

  /**
   * Every stale partition, and every missing one that is ready.
   *
   * @param through the day or hour to stop at, which must then be ready
   * @param isFullRefresh whether all that the models have built is first marked stale
   */
  record CatchUp(Set<Ref> models, Optional<Interval> through, boolean isFullRefresh)
      implements Request {
    public CatchUp(Set<Ref> models, Optional<Interval> through) {
      this(models, through, false);
    }
  }

  /**
   * A range again, after whatever it needs.
   *
   * @param cascade whether what was built from it is recomputed too
   */
  record Backfill(Set<Ref> models, Interval range, boolean cascade) implements Request {}

  /** What is stale, from the sources as they were last read; nothing is imported or added. */
  record Restate(Set<Ref> models) implements Request {}
}
