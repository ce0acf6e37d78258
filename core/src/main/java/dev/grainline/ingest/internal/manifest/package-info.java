/**
 * Records which files have been imported, and under what declaration.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.manifest;
