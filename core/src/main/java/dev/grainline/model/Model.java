package dev.grainline.model;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Internal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A model as its files and the folder defaults declare it. */
public record Model(Ref ref, String path, Settings settings, List<Named<Settings>> columns)
    implements Declared {

  public List<String> grain() {
    return settings.find(ModelKeys.GRAIN).orElse(List.of());
  }

  /** The value of a key that is required or has a default. */
  public <T> T get(Key<T> key) {
    return settings.get(key);
  }

  public <T> Optional<T> find(Key<T> key) {
    return settings.find(key);
  }

  public Location at(Key<?> key) {
    return settings.at(key);
  }

  /** Where an engine's complaint about the model is best looked for: its SQL, or else its YAML. */
  public Location origin() {
    return find(ModelKeys.SQL).map(SqlSource::at).orElse(Location.of(path));
  }

  /** The statements that run before and after it is built. */
  @Internal
  public List<SqlSource> hooks() {
    return Stream.concat(
            get(ModelKeys.BEFORE_BUILD).stream(), get(ModelKeys.AFTER_PUBLISH).stream())
        .toList();
  }
}
