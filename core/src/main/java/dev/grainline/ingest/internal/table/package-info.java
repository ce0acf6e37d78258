/**
 * Watches sources that are tables, and writes rows into the tables that Grainline keeps.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.table;
