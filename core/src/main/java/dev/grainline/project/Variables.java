package dev.grainline.project;

import dev.grainline.config.Section;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.sql.Value;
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

  /** The same in each value of a mapping, which messages call {@code owner}. */
  static Yaml expand(Yaml value, String owner, Map<String, String> environment, Diagnostics found) {
    if (value instanceof Yaml.Mapping mapping) {
      return new Yaml.Mapping(
          mapping.entries().stream()
              .map(
                  entry ->
                      new Yaml.Entry(entry.key(), expand(entry.value(), owner, environment, found)))
              .toList(),
          mapping.at());
    }
    if (!(value instanceof Yaml.Scalar scalar) || !scalar.value().contains("${")) {
      return value;
    }
    String expanded =
        expand(
            scalar.value(),
            environment,
            variable ->
                found.error(
                    scalar.at(),
                    owner + " needs the environment variable " + variable,
                    "set it, or give it a default: ${" + variable + ":-value}"));
    Text text = scalar.text();
    boolean isTyped = expanded.isEmpty() || !(Value.infer(expanded) instanceof Value.Chars);
    return new Yaml.Scalar(new Text(expanded, text.file(), text.from(), text.to()), isTyped);
  }

  /** Checks the keys, except what comes from the environment, which is checked when it is read. */
  static void checkWritten(Section section, Yaml keys, Diagnostics found) {
    Diagnostics all = new Diagnostics();
    section.readWhatFits(keys, all);
    all.all().stream().filter(mistake -> !mistake.message().contains("${")).forEach(found::add);
  }

  /** The mistake without its line or its value, which may be a secret. */
  static Diagnostic concealed(Diagnostic mistake) {
    String message =
        mistake.message().replaceFirst("(?s)^found \".*\", which", "found a value that");
    return new Diagnostic(mistake.isError(), mistake.at().concealed(), message, mistake.fix());
  }
}
