/**
 * Follows a model's columns from those of its inputs, with no warehouse, and finds the names that
 * are wrong.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.columns;
