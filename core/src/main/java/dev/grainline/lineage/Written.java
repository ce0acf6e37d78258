package dev.grainline.lineage;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the keys that belong to one kind of model by the names under which users write them. */
record Written(Settings settings) {
  boolean has(String key) {
    return value(key).isPresent();
  }

  <T> Optional<T> one(String key, Class<T> type) {
    return value(key).filter(type::isInstance).map(type::cast);
  }

  Optional<String> text(String key) {
    return one(key, String.class);
  }

  /** A list of column names, without the direction that an order may put after one. */
  List<String> names(String key) {
    return items(key).map(item -> item.toString().replaceFirst("(?i)\\s+(asc|desc)$", "")).toList();
  }

  /** The values of a map of sections. */
  List<Settings> sections(String key) {
    return items(key).map(item -> (Settings) ((Named<?>) item).value()).toList();
  }

  private Stream<?> items(String key) {
    return value(key).orElse(List.of()) instanceof List<?> list ? list.stream() : Stream.empty();
  }

  private Optional<Object> value(String key) {
    return settings.written().stream()
        .filter(setting -> setting.key().name().equals(key))
        .map(Settings.Setting::value)
        .findFirst();
  }
}
