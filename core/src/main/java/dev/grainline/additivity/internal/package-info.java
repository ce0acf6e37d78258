/** What the kinds tell the rest of {@code additivity}, beside its released types. */
package dev.grainline.additivity.internal;
