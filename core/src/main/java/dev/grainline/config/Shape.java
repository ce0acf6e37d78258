package dev.grainline.config;

import com.google.gson.JsonObject;
import dev.grainline.diagnostic.Diagnostics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The form of a YAML value: how it is read, what editors are told, what the reference says. */
public interface Shape<T> {
  /** The value, or nothing after reporting what is wrong with it. */
  Optional<T> read(Yaml yaml, Diagnostics diagnostics);

  /** A JSON Schema (draft-07) that accepts what {@link #read} accepts. */
  JsonObject schema();

  /** A few words for messages and the reference page, such as "a list of names". */
  String describe();

  /** The sections that this shape is made of, for the reference page. */
  default List<Section> sections() {
    return List.of();
  }

  /** The same YAML, read into another type. */
  default <R> Shape<R> map(Function<T, R> convert) {
    Shape<T> base = this;
    return new Shape<>() {
      @Override
      public Optional<R> read(Yaml yaml, Diagnostics diagnostics) {
        return base.read(yaml, diagnostics).map(convert);
      }

      @Override
      public JsonObject schema() {
        return base.schema();
      }

      @Override
      public String describe() {
        return base.describe();
      }

      @Override
      public List<Section> sections() {
        return base.sections();
      }
    };
  }
}
