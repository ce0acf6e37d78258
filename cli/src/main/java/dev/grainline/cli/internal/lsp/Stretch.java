package dev.grainline.cli.internal.lsp;

/** The characters of a file between two offsets. */
record Stretch(String path, int from, int to) {
  static Stretch startOf(String path) {
    return new Stretch(path, 0, 0);
  }

  boolean touches(int offset) {
    return from <= offset && offset <= to;
  }
}
