package dev.grainline.ledger.internal;

/**
 * The last of a ledger's rows that may tell of a change of one source or model, and their number.
 */
public record RowsEnd(long sequence, long rows) {}
