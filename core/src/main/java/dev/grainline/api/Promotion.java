package dev.grainline.api;

/**
 * One source or model that production takes from an environment.
 *
 * @param name a model's, or {@code source:NAME}
 * @param partitions how many it takes; 1 for what has none
 * @param stale the partitions that the next run builds again, in words; empty for none
 */
public record Promotion(String name, long partitions, String stale) {}
