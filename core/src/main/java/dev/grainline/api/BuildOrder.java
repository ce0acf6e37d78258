package dev.grainline.api;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import dev.grainline.time.Interval;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The options of a run or a backfill, in the one form that both are carried out in.
 *
 * @param request makes the request for what the selection chooses
 * @param horizon the day or hour that an environment is to be limited to
 */
record BuildOrder(
    Selection selection,
    Function<Set<Ref>, Request> request,
    Optional<Interval> horizon,
    Optional<EntitySample> sample,
    Duration patience,
    int threads) {
  static final int USUAL_THREADS = 4;

  static Duration checkedPatience(Duration patience) {
    if (patience.isNegative() || patience.toDays() > 366) {
      throw GrainlineException.invalid("cannot wait for " + patience + ": give 0 to 366 days");
    }
    return patience;
  }

  static int checkedThreads(int threads) {
    if (threads < 1) {
      throw GrainlineException.invalid("cannot build with " + threads + " threads: give 1 or more");
    }
    return threads;
  }
}
