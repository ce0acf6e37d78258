/**
 * Proves that the engine would read a file as the row reader does, and has it do so.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.ingest.internal.bulk;
