package dev.grainline.spi;

import dev.grainline.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * A place that holds files, each with an address such as {@code NAME://bucket/folder/file.csv},
 * which starts with the store's {@link #name}. The message of an {@link IOException} is shown to
 * the user: its first line says what is wrong, and any others what to do.
 */
public interface FileStore extends ConnectionType {
  /**
   * A file as it was listed.
   *
   * @param version changes whenever the contents do
   */
  record Entry(String address, long size, Instant modified, String version) {}

  /** An open store, which several threads use at once. It tries again after passing faults. */
  interface Client extends AutoCloseable {
    /**
     * Every file whose address starts with the prefix, in any folder below it.
     *
     * @throws IOException unless the list is known to be whole
     */
    List<Entry> list(String prefix) throws IOException;

    /**
     * Writes the listed version of a file to a local one.
     *
     * @throws IOException unless all of that very version was written
     */
    void fetch(Entry entry, Path to) throws IOException;

    /** Stores a local file at an address, where it appears whole or not at all. Exports need it. */
    default void put(Path file, String address) throws IOException {
      throw new IOException(
          "this kind of store can only be read\nexport to a folder, or to another store");
    }

    @Override
    void close();
  }

  /** Opens the store. For a source that names no connection, the settings have no key. */
  Client open(Settings connection) throws IOException;
}
