/**
 * Writes the manifest and the catalog site, and serves the site.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.catalog;
