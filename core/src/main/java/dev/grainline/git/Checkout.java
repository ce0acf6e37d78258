package dev.grainline.git;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The work tree that holds a project. Finding it loads nothing of git's. */
record Checkout(Path root, String prefix) {
  /** The nearest folder upward that has a {@code .git}; the prefix leads from it to the project. */
  static Optional<Checkout> of(Path project) {
    Path real;
    try {
      real = project.toRealPath();
    } catch (IOException gone) {
      return Optional.empty();
    }
    for (Path folder = real; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        String inside = folder.relativize(real).toString().replace(File.separatorChar, '/');
        return Optional.of(new Checkout(folder, inside.isEmpty() ? "" : inside + "/"));
      }
    }
    return Optional.empty();
  }
}
