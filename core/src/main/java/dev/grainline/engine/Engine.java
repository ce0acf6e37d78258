package dev.grainline.engine;

import dev.grainline.engine.internal.Sharing;
import dev.grainline.internal.Internal;
import java.util.Optional;
import java.util.function.Consumer;

/** An open warehouse. It is safe for threads; each of its sessions belongs to one. */
public interface Engine extends AutoCloseable {
  Dialect dialect();

  /**
   * Opens a connection.
   *
   * @param tag what the session works on, such as a model's name, for the engine's own logs
   * @param observer is given each statement before it runs, but for look-ups in the catalog and the
   *     handling of transactions and temporary tables
   */
  Session session(String tag, Consumer<String> observer);

  /** Its hold on the target, if it writes, and other runs can do so too. */
  @Internal
  default Optional<Sharing> sharing() {
    return Optional.empty();
  }

  /** Cancels running statements, and fails all later ones, with {@code Outcome.CANCELLED}. */
  void cancel();

  @Override
  void close();
}
