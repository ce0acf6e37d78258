package dev.grainline.plan;

import dev.grainline.model.Ref;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import java.util.Optional;

/**
 * Where a model stands. For a view or a table, one of the sets is all of time.
 *
 * @param missing the partitions that are ready and not built
 * @param stale those that a run would compute again
 * @param waitingFor what holds its next partition up
 */
public record Status(
    Ref model,
    Optional<Calendar> calendar,
    IntervalSet done,
    IntervalSet missing,
    IntervalSet stale,
    IntervalSet failed,
    IntervalSet expired,
    Optional<String> waitingFor) {}
