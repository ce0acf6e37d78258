package dev.grainline.project.internal;

import java.util.List;

/**
 * Something that SQL reads and no edge tells of, so that it can change unseen.
 *
 * @param name the function or relation, as written
 * @param paths the texts in a table function's first argument
 */
record OutsideRead(Kind kind, String name, List<String> paths) {
  OutsideRead(Kind kind, String name) {
    this(kind, name, List.of());
  }

  enum Kind {
    CLOCK,
    /** A function, or a sample, that gives something else each time. */
    CHANCE,
    /** A file, a table function, or a relation with no tag. */
    DATA
  }
}
