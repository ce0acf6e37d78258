/** What a promotion tells of itself. */
@NullMarked
package dev.grainline.environment.internal;

import org.jspecify.annotations.NullMarked;
