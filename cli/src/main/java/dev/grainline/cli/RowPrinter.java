package dev.grainline.cli;

import dev.grainline.api.RowHandler;

/** Prints a result as it arrives: the header, each row, then the end. */
interface RowPrinter extends RowHandler {
  void finish();
}
