/**
 * Records what a run did, and words it.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.run.internal.report;
