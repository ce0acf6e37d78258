package dev.grainline.lineage;

import dev.grainline.model.Ref;

/** A column of a source or a model that another column is computed from. */
public record Origin(Ref node, String column) {
  @Override
  public String toString() {
    return node + "." + column;
  }
}
