/**
 * Prunes, compacts and rolls back what is published, and lists its history.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.maintenance;
