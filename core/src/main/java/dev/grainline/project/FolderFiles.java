package dev.grainline.project;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A project's files on disk. */
record FolderFiles(Path directory) implements ProjectFiles {
  private static final long LARGEST_FILE = 16L << 20;

  @Override
  public List<String> list(String folder) {
    Path root = directory.resolve(folder);
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    try (Stream<Path> files =
        Files.find(
            root,
            Integer.MAX_VALUE,
            (path, attributes) -> attributes.isRegularFile(),
            FileVisitOption.FOLLOW_LINKS)) {
      return files
          .map(
              path ->
                  folder + "/" + root.relativize(path).toString().replace(File.separatorChar, '/'))
          .filter(path -> !path.substring(folder.length()).contains("/."))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new GrainlineException(
          Outcome.INVALID, folder + ": cannot list the folder: " + e.getMessage(), e);
    }
  }

  @Override
  public Optional<byte[]> read(String path) {
    Path file = directory.resolve(path);
    try {
      if (Files.size(file) > LARGEST_FILE) {
        throw GrainlineException.invalid(
            path
                + ": the file is larger than the limit of "
                + (LARGEST_FILE >> 20)
                + " MB\n  keep data in a source's files");
      }
      return Optional.of(Files.readAllBytes(file));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.INVALID, path + ": cannot read the file: " + e.getMessage(), e);
    }
  }
}
