/** What a table was made from, column by column, and which readers a change of it reaches. */
package dev.grainline.ledger.internal.change;
