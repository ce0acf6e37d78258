package dev.grainline.engine.internal;

import dev.grainline.sql.internal.parse.Range;

/**
 * A piece of SQL that an engine does not have.
 *
 * @param instead what to write in its place
 */
public record Lack(Range range, String name, String instead) {}
