package dev.grainline.ingest.internal.bulk;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A file that the engine reads as the row reader would, or else fails to read.
 *
 * @param relation what follows FROM
 * @param values by column, the expression of its value
 * @param rows how many it has, where they were counted
 */
record PlainFile(
    String relation,
    Map<String, String> values,
    OptionalLong rows,
    String hash,
    List<String> warnings) {}
