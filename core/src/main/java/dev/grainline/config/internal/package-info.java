/** What other packages share of reading and writing values. */
@NullMarked
package dev.grainline.config.internal;

import org.jspecify.annotations.NullMarked;
