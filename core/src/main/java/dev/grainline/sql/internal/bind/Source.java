package dev.grainline.sql.internal.bind;

import java.util.Set;

/**
 * A relation in FROM, by the name that qualifies its columns.
 *
 * @param name empty for a subquery with no alias
 * @param takesSchema whether a schema and a catalog may be written before the name
 * @param shapedBy as in {@link Table}
 */
record Source(String name, boolean takesSchema, Entries columns, Set<String> shapedBy) {}
