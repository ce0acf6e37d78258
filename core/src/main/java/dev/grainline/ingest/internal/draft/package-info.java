/**
 * Finds the options and types with which some files are read unchanged.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.draft;
