/**
 * What an embedded engine offers for reading files.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.engine.internal;
