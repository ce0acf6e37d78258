/** What every package may use, and no other program should. Internal: it may change at any time. */
package dev.grainline.internal;
