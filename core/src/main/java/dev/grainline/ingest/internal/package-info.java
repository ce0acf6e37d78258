/**
 * What every kind of source shares: its feed, its columns and its sensor.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal;
