package dev.grainline.plan;

import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;

/**
 * What to do for one unit of partitioned models.
 *
 * @param ranges the partitions to compute
 * @param open the one among them that is not ready: from its start to where its inputs are
 * @param kept stale partitions that stay as they are, because their input has expired for good
 * @param waiting the partitions that are wanted and cannot be built
 * @param obstacles what holds the first of those up, for each cause
 * @param revivals what must be computed again before more can be built
 */
public record Work(
    IntervalSet ranges,
    Optional<Interval> open,
    IntervalSet kept,
    IntervalSet waiting,
    List<Obstacle> obstacles,
    List<Revival> revivals) {

  public Optional<Obstacle> obstacle(Obstacle.Cause cause) {
    return obstacles.stream().filter(obstacle -> obstacle.cause() == cause).findFirst();
  }
}
