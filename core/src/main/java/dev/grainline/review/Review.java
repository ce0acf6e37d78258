package dev.grainline.review;

import dev.grainline.git.Baseline;
import dev.grainline.model.Ref;
import dev.grainline.plan.Step;
import dev.grainline.run.Warehouse;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What merging the working tree's changes would do.
 *
 * @param items what is added, removed, renamed and changed, then what is downstream of those
 * @param notes what could not be looked at, and why
 */
public record Review(String revision, String commit, List<Item> items, List<String> notes) {
  /** How a source or model is affected. */
  public enum Change {
    ADDED,
    REMOVED,
    RENAMED,
    CHANGED,
    /** Its rows are the same, but its table has another name or schema. */
    MOVED,
    DOWNSTREAM;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One source or model that is affected.
   *
   * @param diff the hunks in which its definition differs
   * @param breaks what its readers, in the project or outside it, can no longer rely on
   * @param steps what the next run would compute of it
   */
  public record Item(
      Ref ref,
      Change change,
      Optional<String> owner,
      String diff,
      List<String> breaks,
      List<Step> steps) {}

  /**
   * Reviews the selected sources and models, and all that were removed.
   *
   * @param warehouse opens the target; if it cannot, the review is made from the files alone
   */
  public static Review of(Baseline baseline, Set<Ref> selected, Supplier<Warehouse> warehouse) {
    return new Reviewer(baseline, selected).review(warehouse);
  }
}
