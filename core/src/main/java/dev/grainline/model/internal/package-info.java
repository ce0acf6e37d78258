/** Keys that only Grainline itself reads. */
@NullMarked
package dev.grainline.model.internal;

import org.jspecify.annotations.NullMarked;
