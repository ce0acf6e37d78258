package dev.grainline.template.internal;

import dev.grainline.config.Named;
import dev.grainline.sql.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The vars that a template sees.
 *
 * @param fromEnvironment the entries, as written, of those that come from the environment. One that
 *     is not among {@code values} is not set.
 */
public record Vars(Map<String, Value> values, Map<String, Value.Fields> fromEnvironment) {
  public static final Vars NONE = new Vars(Map.of(), Map.of());
  public static final String ENV = "env";
  private static final String DEFAULT = "default";

  /** These, with others in the place of those of the same names. */
  public Vars with(List<Named<Value>> entries, Map<String, String> environment) {
    Map<String, Value> all = new LinkedHashMap<>(values);
    Map<String, Value.Fields> written = new LinkedHashMap<>(fromEnvironment);
    for (Named<Value> entry : entries) {
      all.put(entry.name(), entry.value());
      written.remove(entry.name());
      if (entry.value() instanceof Value.Fields map
          && map.fields().get(ENV) instanceof Value.Chars variable
          && Set.of(ENV, DEFAULT).containsAll(map.fields().keySet())) {
        written.put(entry.name(), map);
        String text = environment.getOrDefault(variable.raw(), "");
        Value fallback = map.fields().get(DEFAULT);
        all.compute(
            entry.name(), (name, unused) -> text.isEmpty() ? fallback : read(text, fallback));
      }
    }
    return new Vars(all, written);
  }

  /** These, with values from the command line. */
  public Vars overriddenBy(Map<String, String> texts) {
    Map<String, Value> all = new LinkedHashMap<>(values);
    texts.forEach((name, text) -> all.put(name, read(text, all.get(name))));
    return new Vars(all, fromEnvironment);
  }

  /** A value from outside the files is text where the var is, and a list where the var is. */
  private static Value read(String text, @Nullable Value declared) {
    if (declared instanceof Value.Items) {
      String items = text.strip().replaceFirst("(?s)^\\[(.*)]$", "$1");
      return new Value.Items(
          Stream.of(items.split(",", -1))
              .map(String::strip)
              .filter(item -> !item.isEmpty())
              .map(Value::infer)
              .toList());
    }
    return declared instanceof Value.Chars ? new Value.Chars(text) : Value.infer(text);
  }

  public Set<String> names() {
    return new TreeSet<>(values.keySet());
  }
}
