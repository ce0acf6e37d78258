package dev.grainline.api;

import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.plan.Request;
import java.time.Duration;
import java.util.Optional;

/** The options of {@code run}. Each method sets one, and returns this object. */
public final class RunOptions {
  private Selection selection = Selection.all();
  private Optional<DayOrHour> through = Optional.empty();
  private Optional<DayOrHour> from = Optional.empty();
  private boolean isFullRefresh;
  private Optional<EntitySample> sample = Optional.empty();
  private Duration patience = Duration.ZERO;
  private int threads = BuildOrder.USUAL_THREADS;

  /** A run of the whole project, as far as its inputs are ready. */
  public RunOptions() {}

  /** Builds only these. */
  public RunOptions select(Selection selection) {
    this.selection = selection;
    return this;
  }

  /** Builds through this day or hour, and ends as not ready if it is not, as {@code --date}. */
  public RunOptions through(DayOrHour last) {
    through = Optional.of(last);
    return this;
  }

  /** In an environment, builds only from this day or hour on, in this run and later ones. */
  public RunOptions from(DayOrHour first) {
    from = Optional.of(first);
    return this;
  }

  /**
   * In an environment, keeps a share of an entity, such as {@code user=1%}, in this run and later
   * ones.
   */
  public RunOptions sample(String share) {
    sample = Optional.of(EntitySample.parse(share));
    return this;
  }

  /** Waits this long in all for another run to end and, with {@link #through}, for inputs. */
  public RunOptions waitUpTo(Duration patience) {
    this.patience = BuildOrder.checkedPatience(patience);
    return this;
  }

  /** Builds this many models at once, in place of 4. */
  public RunOptions threads(int threads) {
    this.threads = BuildOrder.checkedThreads(threads);
    return this;
  }

  /**
   * Computes all of the selected models again, from their inputs and from what they have observed.
   */
  public RunOptions fullRefresh(boolean isFull) {
    isFullRefresh = isFull;
    return this;
  }

  BuildOrder order() {
    return new BuildOrder(
        selection,
        selected -> new Request.CatchUp(selected, through.map(DayOrHour::interval), isFullRefresh),
        from.map(DayOrHour::interval),
        sample,
        patience,
        threads);
  }
}
