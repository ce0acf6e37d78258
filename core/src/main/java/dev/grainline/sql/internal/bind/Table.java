package dev.grainline.sql.internal.bind;

import java.util.Set;

/**
 * A bound query.
 *
 * @param shapedBy the inputs whose new columns would be among its own
 */
record Table(Rel rel, Set<String> shapedBy) {}
