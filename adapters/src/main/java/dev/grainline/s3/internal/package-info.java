/**
 * Reads sources from S3 and the stores that speak its protocol.
 *
 * <p>Internal: it may change in any release.
 */
package dev.grainline.s3.internal;
