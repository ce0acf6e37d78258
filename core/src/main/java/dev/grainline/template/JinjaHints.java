package dev.grainline.template;

import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Location;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises what people bring from dbt, and shows how it is written here. */
final class JinjaHints {
  private static final Pattern CALL = Pattern.compile("(?s)-?\\s*([\\w.]+)\\s*\\((.*)");
  private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]*)['\"]");

  private JinjaHints() {}

  /** The error for a tag that calls a function, which no tag here does. */
  static Optional<Diagnostic> expression(String tag, Location at) {
    Matcher call = CALL.matcher(tag);
    if (!call.matches()) {
      return Optional.empty();
    }
    List<String> names = QUOTED.matcher(call.group(2)).results().map(m -> m.group(1)).toList();
    String first = names.isEmpty() ? "NAME" : names.get(0);
    String last = names.isEmpty() ? "NAME" : names.get(names.size() - 1);
    String function = call.group(1);
    String fix =
        switch (function) {
          case "ref", "source" -> "write {{" + function + "." + last + "}}";
          case "var" -> "write {{var." + first + "}}";
          case "env_var" -> "write {{var.NAME}}, and pass --var NAME=VALUE";
          case "config" -> "put these settings in the model's .yml file";
          default -> "call a macro as {{> " + function.replace('.', '/') + " argument=value}}";
        };
    return Optional.of(
        Diagnostic.error(
            at, function + "(...) is dbt's spelling; templates here are Mustache", fix));
  }

  /** The error for the opening of a Jinja statement or comment. */
  static Diagnostic statement(String opening, Location at) {
    return Diagnostic.error(
        at,
        opening + " is Jinja; templates here are Mustache",
        opening.equals("{#")
            ? "write {{! a comment }}, or a SQL comment"
            : "write a condition or a loop as {{#var.NAME}}...{{/var.NAME}}; in a partitioned model,"
                + " inputs are cut to the partition with no condition");
  }
}
