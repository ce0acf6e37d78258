package dev.grainline.project;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.engine.Adapter;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Materializations;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The reference of every YAML key, made from the keys that the loader reads. */
public final class ReferencePage {
  private final StringBuilder page = new StringBuilder();
  private final Set<String> written = new HashSet<>();

  private ReferencePage() {}

  public static String markdown() {
    ReferencePage reference = new ReferencePage();
    reference.page.append(
        "# Reference\n\nEvery YAML key. This page is generated from the loader's own declarations.\n");
    reference.section(2, ProjectKeys.FILE, ProjectKeys.SECTION.keys());
    Adapter.installed().stream()
        .map(Target::section)
        .forEach(target -> reference.section(3, target.title(), target.keys()));
    Connections.installed().stream()
        .map(ConnectionKeys::section)
        .forEach(type -> reference.section(3, type.title(), type.keys()));
    reference.section(2, "sources", FileSection.SOURCE.section().keys());
    reference.models();
    return reference.page.toString();
  }

  /** Keys that several kinds share are described once, and each kind lists which it takes. */
  private void models() {
    Map<String, Integer> uses = new HashMap<>();
    Map<String, Key<?>> shared = new LinkedHashMap<>();
    for (Materialization kind : Materializations.ALL) {
      for (Key<?> key : keysOf(kind)) {
        if (uses.merge(identity(key), 1, Integer::sum) == 2) {
          shared.put(identity(key), key);
        }
      }
    }
    List<Key<?>> columnKeys = columnKeys(Materializations.ALL.get(0));
    section(
        2,
        "models",
        shared.values().stream()
            .<Key<?>>map(
                key -> key.isRequired() ? Key.of(key.name(), key.shape(), key.description()) : key)
            .toList());
    section(3, "a column of any model", columnKeys);
    for (Materialization kind : Materializations.ALL) {
      List<Key<?>> keys = keysOf(kind);
      page.append(
          "\n## `"
              + kind.name()
              + "`\n\n"
              + kind.description()
              + "\n\nOf the [keys of models](#models) it takes ");
      page.append(
          keys.stream()
              .filter(key -> shared.containsKey(identity(key)))
              .map(key -> "`" + key.name() + "`" + (key.isRequired() ? " (required)" : ""))
              .collect(joining(", ", "", ".\n")));
      table(keys.stream().filter(key -> !shared.containsKey(identity(key))).toList());
      if (!kind.columnKeys().isEmpty()) {
        page.append("\nIts columns also take:\n");
        table(kind.columnKeys());
      }
    }
  }

  private void section(int level, String title, List<Key<?>> keys) {
    if (!keys.isEmpty() && written.add(title)) {
      String heading =
          title.equals(ProjectKeys.FILE)
              ? title
              : Character.toUpperCase(title.charAt(0)) + title.substring(1);
      page.append("\n" + "#".repeat(level) + " " + heading + "\n");
      table(keys);
    }
  }

  private void table(List<Key<?>> keys) {
    if (keys.isEmpty()) {
      return;
    }
    page.append("\n| key | value | default | meaning |\n| --- | --- | --- | --- |\n");
    for (Key<?> key : keys) {
      String fallback =
          key.fallback()
              .filter(
                  value ->
                      !(value instanceof List<?> || value instanceof Settings || value.equals("")))
              .map(
                  value ->
                      "`"
                          + (value instanceof Enum<?> word
                              ? word.name().toLowerCase(Locale.ROOT)
                              : value)
                          + "`")
              .orElse(key.isRequired() ? "required" : "");
      page.append(
          Stream.of("`" + key.name() + "`", key.shape().describe(), fallback, key.description())
              .map(cell -> cell.replace("|", "\\|"))
              .collect(joining(" | ", "| ", " |\n")));
    }
    keys.stream()
        .flatMap(key -> key.shape().sections().stream())
        .filter(nested -> !nested.title().matches("a column of an? \\w+ model"))
        .forEach(nested -> section(3, nested.title(), nested.keys()));
  }

  private static List<Key<?>> keysOf(Materialization kind) {
    return FileSection.model(kind).section().keys();
  }

  private static List<Key<?>> columnKeys(Materialization kind) {
    return FileSection.model(kind).columns().shape().sections().get(0).keys();
  }

  private static String identity(Key<?> key) {
    return key.name() + key.description();
  }
}
