/**
 * Works out how each measure adds up, and refuses the sums that would be wrong.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.additivity;
