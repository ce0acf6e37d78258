/** Writes a project from the files and the manifest of a dbt project. */
@NullMarked
package dev.grainline.dbt.internal;

import org.jspecify.annotations.NullMarked;
