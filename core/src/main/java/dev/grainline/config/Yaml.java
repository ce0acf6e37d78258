package dev.grainline.config;

import dev.grainline.diagnostic.Location;
import java.util.List;
import java.util.Optional;

/** A YAML value that knows where it was written, with anchors and merges resolved. */
public sealed interface Yaml {
  Location at();

  /** What a user would call this value in a message. */
  String noun();

  /** A single value; what it means depends on the key that it is read for. */
  record Scalar(Text text, boolean isPlain) implements Yaml {
    public String value() {
      return text.value();
    }

    public boolean isNull() {
      return isPlain && List.of("", "~", "null", "Null", "NULL").contains(value());
    }

    @Override
    public Location at() {
      return text.at();
    }

    @Override
    public String noun() {
      return isNull() ? "nothing" : "\"" + value().lines().findFirst().orElse("") + "\"";
    }
  }

  /** A list. */
  record Sequence(List<Yaml> items, Location at) implements Yaml {
    @Override
    public String noun() {
      return "a list";
    }
  }

  /** Keys with values, none repeated. */
  record Mapping(List<Entry> entries, Location at) implements Yaml {
    public Optional<Entry> find(String key) {
      return entries.stream().filter(entry -> entry.key().value().equals(key)).findFirst();
    }

    @Override
    public String noun() {
      return "a map";
    }
  }

  /** One key of a mapping. */
  record Entry(Text key, Yaml value) {}
}
