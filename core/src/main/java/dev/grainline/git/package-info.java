/**
 * Reads revisions of a project, and fetches its packages.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.git;
