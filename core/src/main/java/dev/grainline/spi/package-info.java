/** What a library implements to give Grainline another place to read sources from. */
package dev.grainline.spi;
