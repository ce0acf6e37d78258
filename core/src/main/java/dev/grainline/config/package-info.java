/**
 * Reads YAML with positions. A key is declared once, for the loader, the JSON Schema and the
 * reference.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.config;
