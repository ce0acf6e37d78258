package dev.grainline.additivity;

import java.util.Set;

/** Hears of the sums inside an expression, as in a window. */
interface Sums {
  Sums UNHEARD = (value, kept) -> {};

  /** A value is added up over rows that agree in the {@code kept} columns. */
  void added(Quantity value, Set<String> kept);
}
