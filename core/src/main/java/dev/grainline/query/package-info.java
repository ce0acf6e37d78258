/**
 * Answers a question from a rollup, by merging its rows.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.query;
