package dev.grainline.config;

import java.util.Optional;

/**
 * A YAML key, declared once for the loader, the JSON Schema and the reference page.
 *
 * @param isDefinition whether changing it changes what a model's rows are
 */
public record Key<T>(
    String name,
    Shape<T> shape,
    String description,
    Optional<T> fallback,
    boolean isRequired,
    boolean isDefinition) {

  /** An optional key that is part of a model's definition. */
  public static <T> Key<T> of(String name, Shape<T> shape, String description) {
    return new Key<>(name, shape, description, Optional.empty(), false, true);
  }

  public Key<T> orElse(T value) {
    return new Key<>(name, shape, description, Optional.of(value), false, isDefinition);
  }

  public Key<T> required() {
    return new Key<>(name, shape, description, Optional.empty(), true, isDefinition);
  }

  /** The same key, marked as one whose change rebuilds nothing. */
  public Key<T> outsideDefinition() {
    return new Key<>(name, shape, description, fallback, isRequired, false);
  }
}
