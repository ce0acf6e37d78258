/** Following an entity's key through the models. */
@NullMarked
package dev.grainline.lineage.internal;

import org.jspecify.annotations.NullMarked;
