package dev.grainline.dbt.internal.jinja;

import static java.util.stream.Collectors.joining;

import java.util.Optional;

/**
 * Puts a template together from the author's text and frozen SQL, with white space between them
 * where dbt's SQL has some.
 */
final class SqlWriter {
  private final StringBuilder text = new StringBuilder();
  private String space = "";
  private boolean followsFrozen;

  /** No blank lines at the ends, none in a row, and no spaces at the end of a line. */
  static String tidy(String template) {
    return template
        .lines()
        .map(String::stripTrailing)
        .collect(joining("\n"))
        .replaceAll("\n{3,}", "\n\n")
        .strip();
  }

  /**
   * Adds text.
   *
   * @param gap the white space before its SQL in what dbt compiled; nothing if it gives no SQL
   */
  void add(String template, Optional<String> gap, boolean isFrozen) {
    String core = template.strip();
    if (core.isEmpty()) {
      space += template;
      return;
    }
    space += template.substring(0, template.indexOf(core));
    if (gap.isPresent()
        && (isFrozen || followsFrozen)
        && (gap.get().isEmpty()
            || space.isEmpty()
            || (gap.get().contains("\n") && !space.contains("\n")))) {
      space = gap.get();
    }
    text.append(space).append(core);
    space = template.substring(template.stripTrailing().length());
    followsFrozen = isFrozen || (followsFrozen && gap.isEmpty());
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
