package dev.grainline.plan;

import dev.grainline.model.Ref;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import java.util.Optional;

/**
 * Something that a run would do.
 *
 * @param calendar the model's, if it has partitions
 * @param partitions how many would be computed; 1 for a view or a table
 */
public record Step(
    Ref model, Optional<Calendar> calendar, IntervalSet ranges, long partitions, String reason) {}
