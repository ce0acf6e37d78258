/**
 * Loads a project's files, links them, and checks them.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.project;
