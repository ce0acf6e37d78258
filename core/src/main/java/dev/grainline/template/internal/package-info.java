/** A template as the binder reads it, with the way back to the user's files. */
package dev.grainline.template.internal;
