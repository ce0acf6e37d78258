/**
 * Creates, names, alters and drops the tables of models.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.run.internal.table;
