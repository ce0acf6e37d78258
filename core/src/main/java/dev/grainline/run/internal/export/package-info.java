/** Sends each published change of a model to its subscribers, in bodies of work. */
@NullMarked
package dev.grainline.run.internal.export;

import org.jspecify.annotations.NullMarked;
