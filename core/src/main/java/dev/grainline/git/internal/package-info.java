/**
 * Lets the command line say how git is to be read in its process.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.git.internal;
