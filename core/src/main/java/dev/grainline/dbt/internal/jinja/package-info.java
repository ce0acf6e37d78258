/** Reads Jinja, and words what it can of it as Mustache. It runs none. */
@NullMarked
package dev.grainline.dbt.internal.jinja;

import org.jspecify.annotations.NullMarked;
