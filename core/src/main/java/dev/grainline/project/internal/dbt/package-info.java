/** Reads what dbt writes about a project: its manifest and its catalog. */
@NullMarked
package dev.grainline.project.internal.dbt;

import org.jspecify.annotations.NullMarked;
