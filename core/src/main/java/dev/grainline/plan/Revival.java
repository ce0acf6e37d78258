package dev.grainline.plan;

import dev.grainline.model.Ref;
import dev.grainline.time.IntervalSet;

/** Expired partitions that something needs, and that can be computed again. */
public record Revival(Ref model, IntervalSet partitions) {}
