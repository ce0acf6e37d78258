package dev.grainline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Writes the files that commands hand to the user. */
final class OutputFiles {
  private OutputFiles() {}

  /** Writes UTF-8 text, making the folders above it. */
  static void write(Path file, String content, StandardOpenOption... options) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.write(file, content.getBytes(UTF_8), options);
    } catch (IOException e) {
      throw Failures.cannotWrite(file, e);
    }
  }
}
