package dev.grainline.project;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.materialization.Materializations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The model keys that {@code grainline.yml} gives to folders. */
final class Defaults {
  private final List<Named<Yaml.Mapping>> byFolder = new ArrayList<>();

  Defaults(Settings project, List<String> modelFiles, Diagnostics diagnostics) {
    for (Named<Yaml> entry : project.get(ProjectKeys.DEFAULTS)) {
      String folder = folder(entry);
      if (!folder.startsWith("models/")) {
        diagnostics.error(
            entry.at(),
            "\"" + entry.name() + "\" is not a folder of models",
            "write models, or models/" + entry.name());
      } else if (entry.value() instanceof Yaml.Mapping mapping) {
        checkKeys(mapping, diagnostics);
        byFolder.add(new Named<>(entry.key(), mapping));
        if (modelFiles.stream().noneMatch(path -> path.startsWith(folder))) {
          diagnostics.warning(
              entry.at(),
              "there is no model under " + entry.name(),
              "correct the folder's name, or remove its defaults");
        }
      } else if (!(entry.value() instanceof Yaml.Scalar scalar && scalar.isNull())) {
        diagnostics.error(
            entry.value().at(),
            "expected model keys, but found " + entry.value().noun(),
            "write them as a map, such as {materialization: table}");
      }
    }
    byFolder.sort(Comparator.comparingInt(entry -> folder(entry).length()));
  }

  /** The entries for a model's file, those of the nearest folder winning. */
  Collection<Yaml.Entry> of(String path) {
    Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
    byFolder.stream()
        .filter(entry -> path.startsWith(folder(entry)))
        .forEach(
            entry ->
                entry.value().entries().forEach(each -> entries.put(each.key().value(), each)));
    return entries.values();
  }

  /** A default applies to the kinds that have its key, and some kind must. */
  private static void checkKeys(Yaml.Mapping mapping, Diagnostics diagnostics) {
    Set<String> known = new HashSet<>();
    Materializations.ALL.forEach(
        kind -> FileSection.model(kind).section().keys().forEach(key -> known.add(key.name())));
    for (Yaml.Entry entry : mapping.entries()) {
      String name = entry.key().value();
      if (!known.contains(name)) {
        diagnostics.error(
            entry.key().at(),
            "unknown key \"" + name + "\" in the defaults of models",
            Suggestions.fix(name, known));
      }
    }
  }

  private static String folder(Named<?> entry) {
    return entry.name().replaceFirst("^\\./", "").replaceFirst("/*$", "/");
  }
}
