package dev.grainline.ingest.internal.file;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.manifest.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Makes sure that all that an import reads of a local file is of one version. */
final class FileVersions {
  private final Map<String, Version> first = new HashMap<>();

  /**
   * What the file system says of a file.
   *
   * @param isSettled whether any later write would change that
   */
  private record Version(Map<String, Object> attributes, boolean isSettled) {}

  /** To be called before the first look at a file. */
  void note(DataFile file) {
    if (file.isLocal()) {
      first.put(file.name(), version(file));
    }
  }

  /**
   * Fails unless the file is still the one that was noted, and that gave this hash. Ends its watch.
   */
  void confirm(DataFile file, String hash) {
    confirm(file);
    Version noted = first.remove(file.name());
    if (noted != null
        && !noted.isSettled()
        && !hash.equals(Checksum.isOne(hash) ? Checksum.of(file) : file.hash())) {
      throw changed(file);
    }
  }

  /** Fails if the file is known to have changed, which would explain any fault found in it. */
  void confirm(DataFile file) {
    Version noted = first.get(file.name());
    if (noted != null && !noted.attributes().equals(version(file).attributes())) {
      throw changed(file);
    }
  }

  static GrainlineException changed(DataFile file) {
    return file.failure(
        0, "the file changed while it was being read", "run again once it is written");
  }

  private static Version version(DataFile file) {
    Path path = file.path();
    boolean isUnix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      boolean isSettled = !DataFile.of(path, file.name()).stamp().isEmpty();
      Map<String, Object> attributes =
          Files.readAttributes(
              path, (isUnix ? "unix:ctime," : "") + "size,lastModifiedTime,fileKey");
      return new Version(
          attributes, isSettled && !DataFile.of(path, file.name()).stamp().isEmpty());
    } catch (IOException gone) {
      throw changed(file);
    }
  }
}
