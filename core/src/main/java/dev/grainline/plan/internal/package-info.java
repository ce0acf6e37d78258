/** Keeps the ledger's knowledge of definitions and columns in step with the project. */
package dev.grainline.plan.internal;
