package dev.grainline.materialization;

import dev.grainline.config.Key;
import java.util.List;

/** A kind of model: its keys, and how they become a {@link Recipe}. */
public interface Materialization {
  String name();

  /** One sentence for editors and the reference page. */
  String description();

  /** Its keys, besides {@code ModelKeys.COMMON}, columns and tests. */
  List<Key<?>> keys();

  /** The keys of its columns, besides type, expr, description and tests. */
  default List<Key<?>> columnKeys() {
    return List.of();
  }

  /** Checks a model of this kind, reporting its mistakes; with any, the result is not used. */
  Recipe prepare(Definition definition);
}
