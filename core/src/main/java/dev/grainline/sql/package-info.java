/**
 * Identifiers, literals and types, as every engine spells them.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.sql;
