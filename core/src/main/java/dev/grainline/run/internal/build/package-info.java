/**
 * Goes through a request's sources and models, and builds each in its order.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.run.internal.build;
