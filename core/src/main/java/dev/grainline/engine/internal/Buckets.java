package dev.grainline.engine.internal;

import java.util.List;

/** Each of the columns is hashed into this many buckets. */
public record Buckets(List<String> columns, int count) {}
