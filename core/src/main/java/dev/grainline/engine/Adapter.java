package dev.grainline.engine;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.engine.internal.Claim;
import dev.grainline.internal.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** A kind of warehouse. Implementations are found by {@link ServiceLoader}, and cheap to load. */
public interface Adapter {
  /** Every adapter on the class path. */
  static List<Adapter> installed() {
    List<Adapter> adapters = new ArrayList<>();
    ServiceLoader.load(Adapter.class, Adapter.class.getClassLoader()).forEach(adapters::add);
    return List.copyOf(adapters);
  }

  Dialect dialect();

  /** Whether it runs inside this process. A project with no targets uses the first that does. */
  boolean isEmbedded();

  /** The keys of a target of this type, besides {@code type}. */
  List<Key<?>> keys();

  /** The schema of models that name none. */
  String schema(Settings target);

  /** Loads the engine's driver ahead of time, and connects to nothing. */
  default void loadDriver() {}

  /**
   * Connects.
   *
   * @throws GrainlineException with {@code Outcome.LOCKED} if another run holds the target
   */
  Engine open(Settings target, Access access);

  /** Connects to write only some of the target. An engine with one writer holds all of it. */
  @Internal
  default Engine open(Settings target, Access access, Claim claim) {
    return open(target, access);
  }
}
