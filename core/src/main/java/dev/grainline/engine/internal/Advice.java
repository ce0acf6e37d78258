package dev.grainline.engine.internal;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a session is told of the project that it works for.
 *
 * @param commit the git commit of the project's files, which may take a moment to find
 * @param hasBuckets whether any of its tables has buckets, which joins may make use of
 */
public record Advice(Supplier<Optional<String>> commit, boolean hasBuckets) {}
