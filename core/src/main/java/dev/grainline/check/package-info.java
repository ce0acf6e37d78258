/**
 * The data tests, one class each, and the auditor that applies them to rows.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.check;
