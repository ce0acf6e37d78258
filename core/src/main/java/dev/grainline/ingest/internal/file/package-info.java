/**
 * Finds a source's files, sees which have changed, and imports them.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.file;
