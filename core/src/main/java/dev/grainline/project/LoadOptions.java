package dev.grainline.project;

import java.util.Map;
import java.util.Optional;

/**
 * What the command line adds to a project's files.
 *
 * @param vars values that take the place of those in {@code grainline.yml}
 * @param environment what {@code ${NAME}} in a target is read from
 */
public record LoadOptions(
    Optional<String> target, Map<String, String> vars, Map<String, String> environment) {
  @Override
  public String toString() {
    return "LoadOptions[target=" + target + "]";
  }
}
