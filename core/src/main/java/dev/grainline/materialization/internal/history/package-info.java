/**
 * One entity history, and the kinds that are projections of it.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.materialization.internal.history;
