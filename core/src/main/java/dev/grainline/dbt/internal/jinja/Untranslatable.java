package dev.grainline.dbt.internal.jinja;

import java.util.Optional;
import java.util.function.Supplier;

/** Some Jinja cannot be read, or has no equivalent. */
final class Untranslatable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Untranslatable() {
    super(null, null, false, false);
  }

  /** The result of some work, or nothing if it meets such Jinja. */
  static <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (Untranslatable e) {
      return Optional.empty();
    }
  }

  static void require(boolean holds) {
    if (!holds) {
      throw new Untranslatable();
    }
  }
}
