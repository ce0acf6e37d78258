/**
 * What an adapter implements to give Grainline an engine.
 *
 * <p>API for those who write an adapter. It grows by default methods only.
 */
package dev.grainline.engine;
