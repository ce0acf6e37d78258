/**
 * A project's connections, and local copies of the files behind them.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.remote;
