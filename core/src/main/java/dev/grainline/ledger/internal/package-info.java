/** The ledgers of a warehouse's other targets, and the tables that they hold. */
package dev.grainline.ledger.internal;
