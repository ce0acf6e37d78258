/**
 * The graph of sources and models, and the selectors that pick from it.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.graph;
