package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Name;
import java.util.Optional;

/**
 * A column's name in the text, and what it stands for.
 *
 * @param name without the relation before it and any fields after it
 * @param value a slot, whose range says where it is defined; or the value of an alias
 */
public record Reference(Name name, Scalar value) {
  /** The input column that gives it this name, through any {@code *} and CTE, with no alias. */
  public Optional<InputColumn> input() {
    Scalar at = value;
    String unlisted = null;
    while (true) {
      if (at instanceof Scalar.Stored stored) {
        InputColumn column = stored.column();
        return Optional.of(unlisted == null ? column : new InputColumn(column.relation(), unlisted))
            .filter(found -> found.name().equalsIgnoreCase(name.text()));
      } else if (at instanceof Scalar.Unlisted part) {
        unlisted = part.name();
        at = part.rest().value();
      } else if (at instanceof Scalar.Merged merged) {
        at = merged.branches().get(0);
      } else if (at instanceof Scalar.Ref ref && !ref.slot().isAliased()) {
        at = ref.slot().value();
      } else {
        return Optional.empty();
      }
    }
  }
}
