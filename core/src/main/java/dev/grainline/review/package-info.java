/**
 * Tells what a change would rebuild, and what it would break.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.review;
