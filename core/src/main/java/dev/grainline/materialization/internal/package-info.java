/**
 * What the kinds share beyond a recipe.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal;
