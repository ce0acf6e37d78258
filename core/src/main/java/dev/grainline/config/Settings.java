package dev.grainline.config;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values that one YAML mapping gave to the keys of a {@link Section}. */
public final class Settings {
  /** A key, the value read for it, and where the key stands. */
  public record Setting(Key<?> key, Object value, Location at) {}

  private final Location at;
  private final Map<String, Setting> byName = new LinkedHashMap<>();

  Settings(Location at, List<Setting> settings) {
    this.at = at;
    settings.forEach(setting -> byName.put(setting.key().name(), setting));
  }

  public static Settings empty(Location at) {
    return new Settings(at, List.of());
  }

  /** A copy in which {@code key} has {@code value}. */
  public <T> Settings with(Key<T> key, T value) {
    List<Setting> all = new ArrayList<>(byName.values());
    all.add(new Setting(key, value, at(key)));
    return new Settings(at, all);
  }

  /** A copy in which these keys are not written. */
  public Settings without(List<Key<?>> keys) {
    Map<String, Setting> kept = new LinkedHashMap<>(byName);
    keys.forEach(key -> kept.remove(key.name()));
    return new Settings(at, List.copyOf(kept.values()));
  }

  /** A copy in which the keys written in {@code other} have its values and places. */
  public Settings overlaidBy(Settings other) {
    List<Setting> all = new ArrayList<>(byName.values());
    all.addAll(other.written());
    return new Settings(at, all);
  }

  /** Whether the key was written. */
  public boolean has(Key<?> key) {
    Setting setting = byName.get(key.name());
    return setting != null && setting.key().shape().equals(key.shape());
  }

  /** The written value, or else the key's default. */
  @SuppressWarnings("unchecked") // The value was read by the shape that this key has.
  public <T> Optional<T> find(Key<T> key) {
    return has(key)
        ? Optional.of((T) requireNonNull(byName.get(key.name())).value())
        : key.fallback();
  }

  /** The value of a key that is required or has a default. */
  public <T> T get(Key<T> key) {
    return find(key).orElseThrow(() -> new IllegalStateException(key.name() + " has no value"));
  }

  /** Where the key was written, or else where the mapping starts. */
  public Location at(Key<?> key) {
    Setting setting = byName.get(key.name());
    return setting == null ? at : setting.at();
  }

  public Location at() {
    return at;
  }

  /** The keys that were written, in order. */
  public List<Setting> written() {
    return List.copyOf(byName.values());
  }
}
