package dev.grainline.dbt.internal.jinja;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.sql.Value;
import dev.grainline.template.internal.Vars;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps what a frozen piece read from the environment, which may be secret, out of its SQL. */
final class EnvironmentReads {
  private static final Pattern CALL = Pattern.compile("\\benv_var\\(\\s*['\"](\\w+)['\"]\\s*(,)?");

  private final Library library;
  private final String jinja;
  private final List<MatchResult> calls;

  /** The origins are the piece's Jinja, with that which set the names in it. */
  EnvironmentReads(Library library, String home, String jinja, String origins) {
    this.library = library;
    this.jinja = jinja;
    this.calls = CALL.matcher(library.withVars(home, library.reach(origins))).results().toList();
  }

  List<String> names() {
    return calls.stream().map(call -> call.group(1)).distinct().toList();
  }

  /** Refuses SQL that may hold a value which is not known, and so cannot be taken out. */
  void requireKnown(String sql, String place) {
    boolean isLoneCall = jinja.matches("\\{\\{-?\\s*env_var\\([^()]*\\)\\s*-?}}");
    for (MatchResult call : calls) {
      String value = library.environment().get(call.group(1));
      boolean isUnknown =
          value == null
              ? call.group(2) == null || (isLoneCall && !jinja.contains(sql.strip()))
              : isLoneCall && !sql.contains(value.strip());
      if (isUnknown && !sql.isBlank()) {
        throw GrainlineException.invalid(
            place
                + ": dbt compiled it with a value of the environment variable "
                + call.group(1)
                + " that is not set here, and may be secret\n  set "
                + call.group(1)
                + " as it was for dbt, and import again");
      }
    }
  }

  /** A template with a var wherever it had one of the values. */
  String hidden(String template) {
    String text = template;
    for (String name : names()) {
      String value = library.environment().getOrDefault(name, "");
      Matcher found =
          Pattern.compile("(?<![\\p{Alnum}])" + Pattern.quote(value) + "(?![\\p{Alnum}]|\\w*}})")
              .matcher(text);
      if (!value.isBlank() && found.find()) {
        library.declare("env_" + name, new Value.Fields(Map.of(Vars.ENV, new Value.Chars(name))));
        text = found.replaceAll("{{{var.env_" + name + "}}}");
      }
    }
    return text;
  }
}
