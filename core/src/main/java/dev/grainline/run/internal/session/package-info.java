/**
 * What the work on one source or model is done with.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.run.internal.session;
