/** What the engines that keep Iceberg tables share: the lease, and how tables are laid out. */
@NullMarked
package dev.grainline.iceberg.internal;

import org.jspecify.annotations.NullMarked;
