/**
 * Applies tests to rows that are staged or published.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.run.internal.test;
