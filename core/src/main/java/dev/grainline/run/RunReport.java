package dev.grainline.run;

import dev.grainline.diagnostic.Outcome;
import java.time.Instant;
import java.util.List;

/**
 * What a run did.
 *
 * @param models every enabled model of the project, in build order
 * @param problems failures that are no model's, such as an import's, and what is not ready
 */
public record RunReport(
    String runId,
    String target,
    Instant startedAt,
    double seconds,
    Outcome outcome,
    List<ModelResult> models,
    List<String> problems) {}
