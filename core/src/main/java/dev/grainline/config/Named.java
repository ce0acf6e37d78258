package dev.grainline.config;

import dev.grainline.diagnostic.Location;

/** An entry of a mapping whose keys the user chooses, such as a column. */
public record Named<T>(Text key, T value) {
  public String name() {
    return key.value();
  }

  public Location at() {
    return key.at();
  }
}
