/**
 * The kinds that fold rows into measures: rollup, cumulative and reduced.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.aggregating;
