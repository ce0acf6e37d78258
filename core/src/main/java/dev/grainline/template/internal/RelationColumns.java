package dev.grainline.template.internal;

import dev.grainline.model.Ref;
import java.util.List;
import java.util.Optional;

/** Tells a template the columns of a source or a model. */
@FunctionalInterface
public interface RelationColumns {
  RelationColumns UNKNOWN = relation -> Optional.empty();

  /**
   * One column.
   *
   * @param type as YAML spells it, if it is known
   * @param engineType as the engine does
   */
  record Listed(String name, Optional<String> type, Optional<String> engineType) {}

  /** All of them, in order; nothing unless all are known. */
  Optional<List<Listed>> of(Ref relation);
}
