package dev.grainline.ingest.internal.file;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** This machine's files, by names relative to the project. */
record LocalTree(Path project) implements FileTree {
  @Override
  public boolean isFolder(String name) {
    return Files.isDirectory(project.resolve(name));
  }

  @Override
  public boolean isFile(String name) {
    return Files.isRegularFile(project.resolve(name));
  }

  @Override
  public boolean hasMarker(String name) {
    return Files.exists(project.resolve(name));
  }

  @Override
  public List<String> children(String folder) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(project.resolve(folder))) {
      entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
    }
    return names;
  }

  @Override
  public String identity(String folder) throws IOException {
    return project.resolve(folder).toRealPath().toString();
  }

  @Override
  public DataFile file(String name) throws IOException {
    return DataFile.of(project.resolve(name), name);
  }

  @Override
  public void close() {}
}
