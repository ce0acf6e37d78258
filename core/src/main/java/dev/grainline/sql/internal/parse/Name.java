package dev.grainline.sql.internal.parse;

/** An identifier, in the case in which it was written, and without its quotes. */
public record Name(String text, boolean isQuoted, Range range) {}
