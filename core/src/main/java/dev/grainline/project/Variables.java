package dev.grainline.project;

import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills {@code ${NAME}} and {@code ${NAME:-default}} from the environment. */
public final class Variables {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::-([^}]*))?}");

  private Variables() {}

  /**
   * The text with its variables' values.
   *
   * @param missing hears the name of each that is not set and has no default
   */
  public static String expand(
      String text, Map<String, String> environment, Consumer<String> missing) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            match -> {
              String given = environment.getOrDefault(match.group(1), "");
              if (match.group(2) == null && !environment.containsKey(match.group(1))) {
                missing.accept(match.group(1));
              }
              return Matcher.quoteReplacement(
                  given.isEmpty() && match.group(2) != null ? match.group(2) : given);
            });
  }
}
