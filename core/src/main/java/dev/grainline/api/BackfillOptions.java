package dev.grainline.api;

import dev.grainline.plan.Request;
import java.time.Duration;
import java.util.Optional;

/** The options of {@code backfill}. Each method sets one, and returns this object. */
public final class BackfillOptions {
  private final Optional<DayOrHour> from;
  private final Optional<DayOrHour> to;
  private Selection selection = Selection.all();
  private boolean cascades = true;
  private Duration patience = Duration.ZERO;
  private int threads = BuildOrder.USUAL_THREADS;

  /** A backfill of the whole project, from one day or hour through another. */
  public BackfillOptions(DayOrHour from, DayOrHour to) {
    this.from = Optional.of(from);
    this.to = Optional.of(to);
  }

  /** Recomputes only these, and what was built from them. */
  public BackfillOptions select(Selection selection) {
    this.selection = selection;
    return this;
  }

  /** With false, leaves what was built from the range stale, as {@code --no-cascade}. */
  public BackfillOptions cascade(boolean cascades) {
    this.cascades = cascades;
    return this;
  }

  /** Waits this long in all for another run to end, and for inputs. */
  public BackfillOptions waitUpTo(Duration patience) {
    this.patience = BuildOrder.checkedPatience(patience);
    return this;
  }

  /** Builds this many models at once, in place of 4. */
  public BackfillOptions threads(int threads) {
    this.threads = BuildOrder.checkedThreads(threads);
    return this;
  }

  BuildOrder order() {
    return new BuildOrder(
        selection,
        selected -> new Request.Backfill(selected, DayOrHour.range(from, to), cascades),
        Optional.empty(),
        Optional.empty(),
        patience,
        threads);
  }
}
