package dev.grainline.project;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Files as they were when first read, so that a loaded project agrees with them after an edit. */
final class RememberedFiles implements ProjectFiles {
  private final ProjectFiles files;
  private final Map<String, List<String>> listings = new HashMap<>();
  private final Map<String, Optional<byte[]>> contents = new HashMap<>();

  RememberedFiles(ProjectFiles files) {
    this.files = files;
  }

  @Override
  public synchronized List<String> list(String folder) {
    return listings.computeIfAbsent(folder, unused -> List.copyOf(files.list(folder)));
  }

  @Override
  public synchronized Optional<byte[]> read(String path) {
    return contents.computeIfAbsent(path, files::read);
  }
}
