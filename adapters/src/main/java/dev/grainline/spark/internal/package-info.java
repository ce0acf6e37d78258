/** An Iceberg catalog of Spark, reached through its Thrift server. */
@NullMarked
package dev.grainline.spark.internal;

import org.jspecify.annotations.NullMarked;
