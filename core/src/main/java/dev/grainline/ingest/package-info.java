/**
 * Brings sources up to date, and tells which of their windows are ready.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.ingest;
