/** PostgreSQL as a target. */
@NullMarked
package dev.grainline.postgres.internal;

import org.jspecify.annotations.NullMarked;
