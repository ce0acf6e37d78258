package dev.grainline.additivity.internal;

import dev.grainline.time.PartitionSize;
import java.util.Optional;

/**
 * How the rows of hand-written SQL lie in time.
 *
 * @param size that of the partitions that it is evaluated for
 * @param time the column that places each row
 * @param isByDay whether its model takes the rows a day at a time, so that {@code ds} stands for
 *     the day of {@code time} and not for the partition
 */
public record Placement(Optional<PartitionSize> size, Optional<String> time, boolean isByDay) {}
