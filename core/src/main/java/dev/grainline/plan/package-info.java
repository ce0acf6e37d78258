/**
 * Decides what to build, as a pure function of the project, the ledger and the clock.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.plan;
