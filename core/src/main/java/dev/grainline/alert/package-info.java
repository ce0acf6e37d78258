/**
 * Tells people of a failed run, through a webhook.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.alert;
