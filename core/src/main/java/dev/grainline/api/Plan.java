package dev.grainline.api;

import dev.grainline.plan.Step;
import java.util.List;

/**
 * What a run or a backfill would do.
 *
 * @param steps what it would build, drop, move or test again, and the models that are blocked
 * @param importFailures why sources cannot be imported
 */
public record Plan(List<Step> steps, List<String> importFailures) {}
