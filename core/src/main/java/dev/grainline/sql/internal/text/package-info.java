/** Writes SQL in the one spelling that ledgers hash. */
package dev.grainline.sql.internal.text;
