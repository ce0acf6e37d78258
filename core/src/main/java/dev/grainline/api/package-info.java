/**
 * Grainline for Java programs. Start with {@link dev.grainline.api.Grainline}.
 *
 * <p>API: it is kept compatible, and so are the types that its signatures name.
 */
package dev.grainline.api;
