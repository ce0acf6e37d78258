/**
 * The kinds that turn arrays into rows, and rows into arrays.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.array;
