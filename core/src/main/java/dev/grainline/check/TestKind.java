package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A kind of test as users write it: its key, and how the key's value becomes a rule.
 *
 * @param isBare whether its name alone is a test, as {@code not_null} is
 * @param make gives nothing after reporting what is wrong
 */
record TestKind<T>(Key<T> key, boolean isBare, BiFunction<T, Draft, Optional<Rule>> make) {
  static <T> TestKind<T> of(
      String name, Shape<T> shape, String description, BiFunction<T, Draft, Optional<Rule>> make) {
    return new TestKind<>(Key.of(name, shape, description), false, make);
  }

  /** A kind with no options. */
  static TestKind<Settings> bare(String name, String description, Function<TestScope, Rule> make) {
    return new TestKind<>(
        Key.of(name, Section.of("a " + name + " test"), description),
        true,
        (none, draft) -> Optional.of(make.apply(draft.focus())));
  }

  String name() {
    return key.name();
  }

  Optional<Rule> rule(Draft draft) {
    return make.apply(draft.entry().get(key), draft);
  }

  /** An entry of {@code tests}, on its way to becoming a rule. */
  record Draft(
      Settings entry, TestScope focus, Location at, Templates templates, Diagnostics diagnostics) {
    Template compile(SqlSource sql) {
      return templates.compile(sql, diagnostics);
    }

    Optional<Rule> refuse(String message, String fix) {
      diagnostics.error(at, message, fix);
      return Optional.empty();
    }
  }
}
