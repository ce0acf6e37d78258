package dev.grainline.ingest.internal.format;

import java.util.List;
import java.util.Optional;

/**
 * The form of a delimited file in UTF-8 that needs no more than an engine's reader knows.
 *
 * @param skipped the lines above the header, or above the first row
 * @param header its cells; none if the file has no header
 */
public record CsvForm(
    char delimiter,
    Optional<Character> quote,
    long skipped,
    List<String> header,
    List<String> nulls) {}
