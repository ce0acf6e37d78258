package dev.grainline.api;

import java.util.List;
import java.util.stream.Stream;

/**
 * Chooses models and sources, with the selectors of {@code --select} and {@code --exclude}.
 *
 * @param selectors what to take, such as {@code +revenue} or {@code tag:finance}; none takes all
 * @param excluded what to leave out of that
 */
public record Selection(List<String> selectors, List<String> excluded) {
  /** Copies the lists. */
  public Selection {
    selectors = List.copyOf(selectors);
    excluded = List.copyOf(excluded);
  }

  /** The whole project. */
  public static Selection all() {
    return of();
  }

  /** What any of the selectors takes. */
  public static Selection of(String... selectors) {
    return new Selection(List.of(selectors), List.of());
  }

  /** This selection without what those selectors take. */
  public Selection excluding(String... others) {
    return new Selection(selectors, Stream.concat(excluded.stream(), Stream.of(others)).toList());
  }
}
