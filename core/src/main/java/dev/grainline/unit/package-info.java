/**
 * Runs a model on given rows, and compares the result with the expected ones.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.unit;
