package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Range;

/**
 * One place where a query reads something other than its own CTEs.
 *
 * @param name a tag's text, a dotted name as written, or a function's name in lower case
 * @param range the tag, the name or the call, without any alias
 */
public record Read(Kind kind, String name, boolean hasAlias, Range range) {
  /** What is read. */
  public enum Kind {
    TAG,
    /** A relation named without a tag. */
    TABLE,
    /** A table function whose rows follow from its arguments, such as UNNEST. */
    GENERATOR,
    /** Any other table function, which may read files or other systems; or a quoted path. */
    FUNCTION
  }
}
