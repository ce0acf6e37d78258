package dev.grainline.api;

import dev.grainline.plan.Status;
import java.util.List;

/**
 * Where the selected models stand.
 *
 * @param models one for each, in build order
 * @param importFailures why sources cannot be imported; they are taken as they were last imported
 * @param backlog what is published and not yet exported
 */
public record StatusReport(
    List<Status> models, List<String> importFailures, List<Backlog> backlog) {}
