/**
 * Gives a cell its type, exactly or not at all.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.value;
