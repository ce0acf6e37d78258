/** Tags, and reading the warehouse as it was. */
@NullMarked
package dev.grainline.maintenance.internal;

import org.jspecify.annotations.NullMarked;
