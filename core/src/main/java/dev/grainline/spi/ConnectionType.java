package dev.grainline.spi;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import java.util.List;

/**
 * A {@code type} of the entries under {@code connections}: a {@link FileStore}, a {@link Connector}
 * or a {@link Sink}. Implementations are listed as services of this interface. They are loaded only
 * for a project that has a connection or a remote path, and are cheap to load.
 */
public interface ConnectionType {
  /** The value of {@code type}. */
  String name();

  /** The keys of such a connection, besides {@code type}. */
  List<Key<?>> keys();

  /** The texts in a connection's settings that are taken out of every message. */
  List<String> secrets(Settings connection);
}
