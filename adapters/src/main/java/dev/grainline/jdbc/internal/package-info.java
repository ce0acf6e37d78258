/**
 * Reads sources from other databases.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.jdbc.internal;
