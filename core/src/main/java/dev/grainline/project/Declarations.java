package dev.grainline.project;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.internal.Parallel;
import dev.grainline.materialization.Materialization;
import dev.grainline.model.Declared;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.internal.dbt.DbtLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a project's files declare, each file read by itself. */
final class Declarations {
  private static final Pattern NAME = Pattern.compile(Ref.NAME);
  private static final Pattern RESERVED = Pattern.compile(".*__(rejects|rebuild|history)");

  private final ProjectFiles files;
  private final Diagnostics diagnostics;
  private final Map<Ref, Declared> declared = new LinkedHashMap<>();
  private final Map<Ref, Materialization> kinds = new HashMap<>();
  private final Map<String, String> paths = new HashMap<>();
  private final Set<Ref> broken = new HashSet<>();
  private final Set<Ref> disabled = new HashSet<>();

  Declarations(ProjectFiles files, Diagnostics diagnostics) {
    this.files = files;
    this.diagnostics = diagnostics;
  }

  /** Reads the sources and the models. */
  void read(Settings project, Target target, ModelTemplates templates, DbtLink dbt) {
    files.list("sources").stream()
        .filter(Declarations::isYaml)
        .forEach(path -> readSource(path, project, target, dbt));
    List<String> modelFiles = files.list("models");
    ModelReader reader =
        new ModelReader(files, new Defaults(project, modelFiles, diagnostics), templates);
    Parallel.map(pair(modelFiles), paths -> reader.read(paths, diagnostics.apart()))
        .forEach(this::addModel);
    modelFiles.stream()
        .filter(path -> hasExtension(path, ".py"))
        .forEach(
            path ->
                diagnostics.warning(
                    Location.of(path),
                    "there are no Python models, so this file is not built",
                    "write the model in SQL, or have the script load a table and make that a source"));
  }

  /** The sources and the enabled models, as far as they could be read. */
  Map<Ref, Declared> all() {
    return declared;
  }

  Materialization kind(Ref model) {
    return requireNonNull(kinds.get(model));
  }

  boolean isBroken(Ref ref) {
    return broken.contains(ref);
  }

  Set<Ref> disabled() {
    return disabled;
  }

  /** The SQL files under a folder, by their names. */
  Map<String, TextFile> sqlFiles(String folder) {
    Map<String, TextFile> byName = new TreeMap<>();
    for (String path : files.list(folder)) {
      if (hasExtension(path, ".sql") && isOnlyOne(folder, path)) {
        files.text(path, diagnostics).ifPresent(file -> byName.put(stem(path), file));
      }
    }
    return byName;
  }

  private void readSource(String path, Settings project, Target target, DbtLink dbt) {
    int errors = diagnostics.errorCount();
    if (!isUsable("sources", path)) {
      return;
    }
    Settings written =
        yaml(path)
            .map(
                yaml ->
                    FileSection.SOURCE
                        .section()
                        .readWhatFits(dbt.resolve(yaml, diagnostics), diagnostics))
            .orElse(Settings.empty(Location.of(path)));
    for (Text name : SourceKeys.targetNames(written)) {
      if (!Target.names(project).contains(name.value())) {
        diagnostics.error(
            name.at(),
            "there is no target \"" + name + "\"",
            Suggestions.fix(name.value(), Target.names(project)));
      }
    }
    Source source =
        new Source(
            Ref.source(stem(path)),
            path,
            SourceKeys.forTarget(written, target.name()),
            written.get(FileSection.SOURCE.columns()));
    if (diagnostics.errorCount() == errors) {
      SourceKeys.validate(source, diagnostics);
    }
    add(source, errors);
  }

  /** The models among these files, each with the SQL file beside its YAML. */
  private List<ModelReader.Paths> pair(List<String> modelFiles) {
    Set<String> unclaimedSql =
        new TreeSet<>(modelFiles.stream().filter(path -> hasExtension(path, ".sql")).toList());
    List<ModelReader.Paths> models = new ArrayList<>();
    for (String path : modelFiles) {
      if (isYaml(path)) {
        String base = path.substring(0, path.lastIndexOf('.'));
        Optional<String> sql =
            Stream.of(base + ".sql", base + ".SQL").filter(unclaimedSql::remove).findFirst();
        models.add(new ModelReader.Paths(Ref.model(stem(path)), path, sql));
      }
    }
    unclaimedSql.forEach(
        path -> models.add(new ModelReader.Paths(Ref.model(stem(path)), path, Optional.of(path))));
    models.removeIf(paths -> !isUsable("models", paths.first()));
    return models;
  }

  private void addModel(ModelReader.Read read) {
    int errors = diagnostics.errorCount();
    Ref ref = read.model().ref();
    read.found().all().forEach(diagnostics::add);
    read.kind().ifPresent(kind -> kinds.put(ref, kind));
    if (read.isDisabled()) {
      disabled.add(ref);
    } else {
      add(read.model(), errors);
    }
  }

  private void add(Declared node, int errorsBefore) {
    Set<String> seen = new HashSet<>();
    for (Named<Settings> column : node.columns()) {
      if (!seen.add(column.name().toLowerCase(Locale.ROOT))) {
        diagnostics.error(
            column.at(),
            "the column \"" + column.name() + "\" is listed twice",
            "names of columns ignore case; keep one");
      }
    }
    declared.put(node.ref(), node);
    if (diagnostics.errorCount() > errorsBefore) {
      broken.add(node.ref());
    }
  }

  private Optional<Yaml> yaml(String path) {
    return files.text(path, diagnostics).flatMap(file -> YamlReader.read(file, diagnostics));
  }

  private boolean isUsable(String folder, String path) {
    String name = stem(path);
    if (!NAME.matcher(name).matches() || RESERVED.matcher(name).matches()) {
      diagnostics.error(
          Location.of(path),
          "\"" + name + "\" cannot be a name",
          "name the file with letters, digits, _ and -, not ending in __rejects, __rebuild or __history");
      return false;
    }
    return isOnlyOne(folder, path);
  }

  private boolean isOnlyOne(String folder, String path) {
    String other = paths.putIfAbsent(folder + "/" + stem(path).toLowerCase(Locale.ROOT), path);
    if (other != null) {
      diagnostics.error(
          Location.of(path),
          "the name \"" + stem(path) + "\" is taken by " + other,
          "rename one of them; a model's SQL file belongs beside its YAML");
    }
    return other == null;
  }

  private static boolean isYaml(String path) {
    return hasExtension(path, ".yml") || hasExtension(path, ".yaml");
  }

  private static boolean hasExtension(String path, String extension) {
    return path.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  private static String stem(String path) {
    return path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
  }
}
