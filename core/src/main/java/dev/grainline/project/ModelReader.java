package dev.grainline.project;

import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Materializations;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one model's files. It changes nothing that is shared, so any thread may call it. */
record ModelReader(ProjectFiles files, Defaults defaults, ModelTemplates templates) {
  private static final Shape<Materialization> KINDS =
      Shapes.choice(Materializations.ALL, Materialization::name);

  /** A model's first file, which is its YAML if it has any, and its SQL file. */
  record Paths(Ref ref, String first, Optional<String> sql) {
    boolean hasYaml() {
      return !sql.equals(Optional.of(first));
    }
  }

  /** A model as far as it could be read, and its kind unless that is unknown. */
  record Read(Model model, Optional<Materialization> kind, Diagnostics found) {
    boolean isDisabled() {
      return kind.isPresent() && !model.get(ModelKeys.ENABLED);
    }
  }

  /** Reads a model, and adds its mistakes to {@code found}, which must be empty. */
  Read read(Paths paths, Diagnostics found) {
    String path = paths.first();
    Yaml own =
        (paths.hasYaml()
                ? files.text(path, found).flatMap(file -> YamlReader.read(file, found))
                : Optional.<Yaml>empty())
            .orElse(new Yaml.Mapping(List.of(), Location.of(path)));
    Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
    Collection<Yaml.Entry> inherited = defaults.of(path);
    inherited.forEach(entry -> entries.put(entry.key().value(), entry));
    if (own instanceof Yaml.Mapping mapping) {
      mapping.entries().forEach(entry -> entries.put(entry.key().value(), entry));
    }
    Optional<Yaml> vars =
        Optional.ofNullable(entries.get(ModelKeys.VARS.name())).map(Yaml.Entry::value);
    entries.computeIfPresent(
        ModelKeys.ENABLED.name(),
        (name, entry) ->
            new Yaml.Entry(entry.key(), templates.enabled(entry.value(), vars, found)));
    Optional<Materialization> kind =
        Optional.ofNullable(entries.get(ModelKeys.MATERIALIZATION.name()))
            .map(Yaml.Entry::value)
            .filter(value -> !(value instanceof Yaml.Scalar scalar && scalar.isNull()))
            .map(value -> KINDS.read(value, found))
            .orElse(Optional.of(Materializations.ALL.get(0)));
    if (kind.isEmpty() || (found.errorCount() > 0 && own.at().line() == 0)) {
      return new Read(
          new Model(paths.ref(), path, Settings.empty(own.at()), List.of()),
          Optional.empty(),
          found);
    }

    FileSection keys = FileSection.model(kind.get());
    entries
        .values()
        .removeIf(entry -> inherited.contains(entry) && !keys.section().has(entry.key().value()));
    boolean isMap =
        own instanceof Yaml.Mapping || (own instanceof Yaml.Scalar scalar && scalar.isNull());
    Settings settings =
        keys.section()
            .readWhatFits(
                isMap ? new Yaml.Mapping(List.copyOf(entries.values()), own.at()) : own, found);
    if (paths.sql().isPresent()) {
      settings = withSql(settings, keys.section(), paths.sql().get(), found);
    }
    return new Read(
        new Model(paths.ref(), path, settings, settings.get(keys.columns())), kind, found);
  }

  private Settings withSql(Settings settings, Section section, String path, Diagnostics found) {
    if (!section.has(ModelKeys.SQL.name())) {
      found.error(
          Location.of(path),
          section.title() + " takes no SQL",
          "move the query into a model of its own");
    } else if (settings.has(ModelKeys.SQL)) {
      found.error(
          settings.at(ModelKeys.SQL),
          "the model has SQL both here and in " + path,
          "keep one of them");
    }
    Optional<TextFile> file = files.text(path, found);
    if (file.isPresent() && file.get().content().isBlank()) {
      found.error(Location.of(path), "the file is empty", "write one SELECT in it");
    }
    return file.map(sql -> settings.with(ModelKeys.SQL, new SqlSource(Text.of(sql))))
        .orElse(settings);
  }
}
