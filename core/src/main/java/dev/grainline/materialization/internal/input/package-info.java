/**
 * Shapes a model's input, and decides how the model depends on it.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.input;
