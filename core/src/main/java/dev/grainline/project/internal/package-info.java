/**
 * What is found out about a project as it is loaded.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.project.internal;
