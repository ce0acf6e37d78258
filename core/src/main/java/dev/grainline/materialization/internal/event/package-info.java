/**
 * The kinds that relate events in time: deduped and stitched.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.event;
