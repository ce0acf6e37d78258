/**
 * A time zone's rules as an engine knows them, and where two sets of rules differ.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.time.internal;
