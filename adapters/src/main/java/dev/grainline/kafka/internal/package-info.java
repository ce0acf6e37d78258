/** Exports to Kafka topics. */
@NullMarked
package dev.grainline.kafka.internal;

import org.jspecify.annotations.NullMarked;
