/**
 * The record, kept in the warehouse, of which times are built, stale, failed and expired.
 *
 * <p>Its public types are kept for compatibility. New programs use {@code dev.grainline.api}.
 */
package dev.grainline.ledger;
