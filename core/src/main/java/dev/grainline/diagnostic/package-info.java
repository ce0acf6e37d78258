/**
 * Messages with their place and their fix, and the outcomes that become exit statuses.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.diagnostic;
