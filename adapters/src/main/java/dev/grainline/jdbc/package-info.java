/**
 * What the engines that are reached through JDBC share.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.jdbc;
