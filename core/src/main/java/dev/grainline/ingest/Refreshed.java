package dev.grainline.ingest;

import dev.grainline.internal.Internal;
import java.util.List;

/**
 * What refreshing a source did.
 *
 * @param files how many files were read
 * @param rows how many rows were imported or captured
 */
public record Refreshed(long files, long rows, List<String> notes, List<String> warnings) {
  @Internal public static final Refreshed NOTHING = new Refreshed(0, 0, List.of(), List.of());
}
