/**
 * The kinds that pass rows on: view, table, incremental and union.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.basic;
