/**
 * Reads each file format as rows of untyped cells.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.format;
