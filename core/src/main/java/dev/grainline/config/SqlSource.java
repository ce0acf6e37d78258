package dev.grainline.config;

import dev.grainline.diagnostic.Location;

/** SQL as the user wrote it: a template, which is rendered before use. */
public record SqlSource(Text text) {
  public Location at() {
    return text.at();
  }

  @Override
  public String toString() {
    return text.value();
  }
}
