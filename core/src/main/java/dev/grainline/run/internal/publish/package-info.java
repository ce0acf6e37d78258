/**
 * The one path by which rows are published, and the ledger is told.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.run.internal.publish;
