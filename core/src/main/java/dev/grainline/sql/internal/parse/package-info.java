/**
 * Reads the SELECT language of every engine into one syntax tree. {@link
 * dev.grainline.sql.internal.parse.Parser} is the way in, and {@link
 * dev.grainline.sql.internal.parse.Grammar} holds the engines' differences.
 */
package dev.grainline.sql.internal.parse;
