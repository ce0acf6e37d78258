/**
 * Resolves the names in a query, and gives a relational tree and what follows from it: columns,
 * lineage, problems and fingerprints. {@link dev.grainline.sql.internal.bind.Binder} is the way in.
 */
package dev.grainline.sql.internal.bind;
