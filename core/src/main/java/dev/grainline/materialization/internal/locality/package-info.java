/** Tells whether hand-written SQL gives the same rows over many partitions as over each alone. */
package dev.grainline.materialization.internal.locality;
