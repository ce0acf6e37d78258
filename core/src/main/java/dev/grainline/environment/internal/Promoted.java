package dev.grainline.environment.internal;

import dev.grainline.model.Ref;

/**
 * One source or model that production takes from an environment.
 *
 * @param partitions how many it takes; 1 for what has none
 * @param stale the times that the next run builds again, in words; empty for none
 */
public record Promoted(Ref ref, long partitions, String stale) {}
