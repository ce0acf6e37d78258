package dev.grainline.sql.internal.bind;

import java.util.List;
import java.util.Set;

/**
 * A relation in FROM, by the name that qualifies its columns.
 *
 * @param name empty for a subquery with no alias
 * @param takesSchema whether a schema and a catalog may be written before the name
 * @param shapedBy as in {@link Table}
 * @param tagNames for a tag with no alias, every name that it is known by; else none
 */
record Source(
    String name,
    boolean takesSchema,
    Entries columns,
    Set<String> shapedBy,
    List<String> tagNames) {
  Source with(Entries others) {
    return new Source(name, takesSchema, others, shapedBy, tagNames);
  }
}
