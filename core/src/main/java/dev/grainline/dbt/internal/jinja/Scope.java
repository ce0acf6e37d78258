package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where some Jinja stands, and what its names mean there.
 *
 * @param home the package whose macros and vars come first
 * @param ownVars the vars that a model gets for what it sets; none inside a macro
 * @param loops how many loops are open
 * @param calls how many macros are being written out in place
 */
record Scope(
    String home,
    Map<String, Meaning> names,
    Optional<Map<String, Value>> ownVars,
    int loops,
    int calls) {
  static Scope of(String home, Optional<Map<String, Value>> ownVars) {
    return new Scope(home, new HashMap<>(), ownVars, 0, 0);
  }

  Scope copy() {
    return new Scope(home, new HashMap<>(names), ownVars, loops, calls);
  }

  Scope inLoop() {
    return new Scope(home, new HashMap<>(names), ownVars, loops + 1, calls);
  }

  /** Forgets the names that some Jinja may set or change. */
  void lose(String jinja) {
    Pattern.compile("\\b(?:set\\s+(\\w+)|(\\w+)\\.(?:append|extend|update|pop|insert|remove)\\b)")
        .matcher(jinja)
        .results()
        .forEach(
            found ->
                names.put(
                    found.group(found.group(1) == null ? 2 : 1), new Meaning.Lost(origins(jinja))));
  }

  /** Some Jinja, with that which gave the lost names in it their values. */
  String origins(String jinja) {
    Set<String> all = new LinkedHashSet<>(jinja.lines().toList());
    Pattern.compile("\\w+")
        .matcher(jinja)
        .results()
        .map(word -> names.get(word.group()))
        .distinct()
        .forEach(
            meaning -> {
              if (meaning instanceof Meaning.Lost lost) {
                all.addAll(lost.origin().lines().toList());
              }
            });
    return String.join("\n", all);
  }
}
