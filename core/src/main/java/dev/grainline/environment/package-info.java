/**
 * Builds changed models aside from production, and compares the two.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.environment;
