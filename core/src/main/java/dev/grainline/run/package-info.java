/**
 * Opens a target, and builds, tests and verifies models in it.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.run;
