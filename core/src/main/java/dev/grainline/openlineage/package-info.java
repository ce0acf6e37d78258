/**
 * Reports runs as OpenLineage events.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.openlineage;
