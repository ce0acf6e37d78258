package dev.grainline.ingest.internal.file;

import static java.util.Objects.requireNonNull;

import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.ingest.internal.remote.Downloads;
import dev.grainline.spi.FileStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The files of a store that a pattern might match, by their addresses, from one whole listing. */
final class StoredTree implements FileTree {
  private static final long MOST_BYTES_ON_DISK = 1L << 30;

  private record Stored(Downloads downloads, FileStore.Entry entry) implements DataFile.Contents {
    @Override
    public Path path() {
      return downloads.path(entry);
    }

    @Override
    public void expect() {
      downloads.expect(entry);
    }
  }

  private final Downloads downloads;
  private final Map<String, FileStore.Entry> files = new HashMap<>();
  private final Map<String, Set<String>> folders = new HashMap<>();
  private final Set<String> markers = new HashSet<>();

  private StoredTree(Downloads downloads) {
    this.downloads = downloads;
  }

  static StoredTree list(Connection connection, String pattern, Optional<String> marker) {
    String prefix = pattern.split("[*?\\[{\\\\]", 2)[0];
    try {
      FileStore.Client client = ((FileStore) connection.type()).open(connection.settings().get());
      StoredTree tree = new StoredTree(new Downloads(connection, client, MOST_BYTES_ON_DISK));
      try {
        if (marker.isPresent()) {
          // A listing is not of one moment, so the markers have one of their own, before the files.
          String beside = prefix.substring(0, prefix.lastIndexOf('/') + 1) + marker.get();
          for (String start :
              beside.startsWith(prefix) ? List.of(prefix) : List.of(beside, prefix)) {
            client.list(start).stream()
                .map(FileStore.Entry::address)
                .filter(address -> address.endsWith("/" + marker.get()))
                .forEach(tree.markers::add);
          }
        }
        client.list(prefix).forEach(tree::add);
        tree.markers.forEach(tree::addToFolders);
        return tree;
      } catch (IOException | RuntimeException e) {
        tree.close();
        throw e;
      }
    } catch (IOException e) {
      throw connection.failure("the files of " + pattern + " cannot be listed", e);
    }
  }

  /** Consoles show an empty folder by an object whose name ends in a slash. */
  private void add(FileStore.Entry entry) {
    if (!entry.address().endsWith("/")) {
      files.put(entry.address(), entry);
      addToFolders(entry.address());
    }
  }

  private void addToFolders(String address) {
    String name = address;
    for (int slash = name.lastIndexOf('/'); slash >= 0; slash = name.lastIndexOf('/')) {
      Set<String> children =
          folders.computeIfAbsent(name.substring(0, slash + 1), unused -> new HashSet<>());
      children.add(name.substring(slash + 1));
      name = name.substring(0, slash);
    }
  }

  @Override
  public boolean isFolder(String name) {
    return folders.containsKey(name + "/");
  }

  @Override
  public boolean isFile(String name) {
    return files.containsKey(name);
  }

  @Override
  public boolean hasMarker(String name) {
    return markers.contains(name);
  }

  @Override
  public List<String> children(String folder) {
    return List.copyOf(folders.getOrDefault(folder, Set.of()));
  }

  @Override
  public String identity(String folder) {
    return folder;
  }

  @Override
  public DataFile file(String name) {
    FileStore.Entry entry = requireNonNull(files.get(name));
    return new DataFile(
        new Stored(downloads, entry),
        name,
        entry.size(),
        entry.modified(),
        entry.version().isEmpty() ? "" : entry.size() + " " + entry.version());
  }

  @Override
  public void close() {
    downloads.close();
  }
}
