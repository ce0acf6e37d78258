/**
 * The aggregates, one class each. Every one lifts rows into parts, merges them, and finishes a
 * value.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.aggregate;
