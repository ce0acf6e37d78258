/**
 * Tells which input columns each column of a model comes from.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.lineage;
