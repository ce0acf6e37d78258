package dev.grainline.ingest;

/** A source's newest row is older than its {@code freshness} allows. */
public record Staleness(boolean isError, String message) {}
