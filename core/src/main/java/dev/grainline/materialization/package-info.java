/**
 * Sources and models as checked nodes, and what a kind of model must say of itself.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.materialization;
