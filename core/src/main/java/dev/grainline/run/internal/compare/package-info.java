/** Compares a model's new rows with those that they replace, to spare the readers of what stays. */
package dev.grainline.run.internal.compare;
