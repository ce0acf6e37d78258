/**
 * What every package may use, and no other program should.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.internal;
