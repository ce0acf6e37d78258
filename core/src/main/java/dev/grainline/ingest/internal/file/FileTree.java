package dev.grainline.ingest.internal.file;

import java.io.IOException;
import java.util.List;

/** Files in folders, by their names in a source. A folder's name is empty, or ends in a slash. */
interface FileTree extends AutoCloseable {
  boolean isFolder(String name);

  boolean isFile(String name);

  /** Whether a marker file was there before the files that are now found were listed. */
  boolean hasMarker(String name);

  /** The last part of the name of each file and folder in a folder. */
  List<String> children(String folder) throws IOException;

  /** The same text for all the names that links give one folder. */
  String identity(String folder) throws IOException;

  DataFile file(String name) throws IOException;

  @Override
  void close();
}
