/**
 * Removes one entity from every place that Grainline keeps, and names the places that it cannot
 * reach.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.erase;
