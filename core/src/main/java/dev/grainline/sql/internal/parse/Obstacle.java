package dev.grainline.sql.internal.parse;

/** Why some SQL is not understood. It is no error. */
public record Obstacle(String reason, Range range) {}
