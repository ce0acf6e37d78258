package dev.grainline.project.internal.dbt;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Keys;
import dev.grainline.model.SourceKeys;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The dbt project that {@code grainline.yml} names. Its artifacts are read when they are first
 * needed.
 */
public final class DbtLink {
  private static final Key<String> PROJECT =
      Key.of("project", Shapes.TEXT, "Its folder, relative to this project.").required();
  private static final Key<String> ARTIFACTS =
      Key.of(
              "artifacts",
              Shapes.TEXT,
              "The folder with manifest.json and catalog.json, relative to the dbt project.")
          .orElse("target");

  public static final Key<Settings> KEY =
      Key.of(
          "dbt",
          Section.of("dbt", PROJECT, ARTIFACTS),
          "A dbt project in the same warehouse, for sources with dbt and for diff --dbt.");
  public static final Key<String> OF_SOURCE =
      Key.of(
              "dbt",
              Shapes.TEXT,
              "In place of table: a model, seed or snapshot of the dbt project, or one of its sources as GROUP.NAME.")
          .outsideDefinition();

  private final Optional<Path> folder;
  private @Nullable DbtArtifacts artifacts;

  public DbtLink(Path directory, Settings project) {
    this.folder =
        project
            .find(KEY)
            .map(
                dbt -> directory.resolve(dbt.get(PROJECT)).resolve(dbt.get(ARTIFACTS)).normalize());
  }

  /**
   * The manifest and the catalog.
   *
   * @throws GrainlineException if the project names no dbt project, or that has no manifest
   */
  public DbtArtifacts artifacts() {
    if (artifacts == null) {
      artifacts =
          DbtArtifacts.read(
              folder.orElseThrow(
                  () ->
                      GrainlineException.invalid(
                          "the project names no dbt project\n  add to grainline.yml: dbt: {project: FOLDER}")));
    }
    return artifacts;
  }

  /** A source's keys, with what dbt knows of its table beneath those that are written. */
  public Yaml resolve(Yaml source, Diagnostics diagnostics) {
    if (!(source instanceof Yaml.Mapping written)
        || !(written.find(OF_SOURCE.name()).map(Yaml.Entry::value).orElse(written)
            instanceof Yaml.Scalar name)
        || name.isNull()) {
      return source;
    }
    for (Key<?> other : List.of(SourceKeys.TABLE, SourceKeys.PATH, SourceKeys.QUERY)) {
      written
          .find(other.name())
          .ifPresent(
              entry ->
                  diagnostics.error(
                      entry.key().at(),
                      "\"dbt\" stands in place of \"" + other.name() + "\"",
                      "remove one of them"));
    }
    try {
      return merged(keys(find(name.value()), name.text()), written);
    } catch (GrainlineException unknown) {
      String[] parts = unknown.getMessage().split("\n *", 2);
      diagnostics.error(name.at(), parts[0], parts[1]);
      return source;
    }
  }

  private DbtNode find(String name) {
    DbtArtifacts dbt = artifacts();
    List<DbtNode> all =
        dbt.nodes().stream().filter(node -> node.isBuilt() || node.is("source")).toList();
    DbtNode found =
        all.stream()
            .filter(node -> dbt.label(node).equals(name))
            .findFirst()
            .or(
                () ->
                    all.stream()
                        .filter(
                            node ->
                                node.isBuilt()
                                    && node.name().equals(name)
                                    && node.json()
                                        .text("version")
                                        .equals(node.json().text("latest_version")))
                        .findFirst())
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "dbt's manifest has no \""
                            + name
                            + "\"\n"
                            + Suggestions.fix(name, all.stream().map(dbt::label).toList())
                            + "\nif it is new, run: dbt docs generate"));
    if (found.isEphemeral()) {
      throw GrainlineException.invalid(
          name
              + " is ephemeral, so dbt makes no table of it\nmake it a view in dbt, or read a model that is built from it");
    }
    return found;
  }

  /**
   * Only the catalog tells which columns a table has; the manifest may describe some that have
   * gone.
   */
  private Yaml.Mapping keys(DbtNode node, Text at) {
    DbtArtifacts dbt = artifacts();
    Map<String, Yaml> columns = new LinkedHashMap<>();
    for (DbtArtifacts.StoredColumn column : dbt.columns(node).orElse(List.of())) {
      columns.put(
          column.name(),
          texts(
              Map.of(
                  Keys.TYPE.name(),
                  column.portableType().map(Object::toString).orElse(""),
                  Keys.DESCRIPTION.name(),
                  node.column(column.name()).text("description")),
              at));
    }
    Yaml.Mapping meta =
        texts(
            Map.of(
                "dbt node",
                node.id(),
                "dbt ancestors",
                dbt.ancestors(node).stream().map(dbt::label).collect(joining(", "))),
            at);
    return merged(
        texts(
            Map.of(
                SourceKeys.TABLE.name(),
                dbt.place(node),
                Keys.DESCRIPTION.name(),
                node.json().text("description")),
            at),
        mapping(
            new TreeMap<>(Map.of("columns", mapping(columns, at), Keys.META.name(), meta)), at));
  }

  private static Yaml.Mapping merged(Yaml.Mapping below, Yaml.Mapping above) {
    Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
    below
        .entries()
        .forEach(entry -> entries.put(entry.key().value().toLowerCase(Locale.ROOT), entry));
    for (Yaml.Entry entry : above.entries()) {
      entries.merge(
          entry.key().value().toLowerCase(Locale.ROOT),
          entry,
          (old, own) ->
              old.value() instanceof Yaml.Mapping inner && own.value() instanceof Yaml.Mapping outer
                  ? new Yaml.Entry(own.key(), merged(inner, outer))
                  : own);
    }
    return new Yaml.Mapping(List.copyOf(entries.values()), above.at());
  }

  private static Yaml.Mapping texts(Map<String, String> values, Text at) {
    Map<String, Yaml> scalars = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (!value.isEmpty()) {
            scalars.put(key, new Yaml.Scalar(placed(value, at), false));
          }
        });
    return mapping(scalars, at);
  }

  private static Yaml.Mapping mapping(Map<String, Yaml> values, Text at) {
    return new Yaml.Mapping(
        values.entrySet().stream()
            .map(entry -> new Yaml.Entry(placed(entry.getKey(), at), entry.getValue()))
            .toList(),
        at.at());
  }

  private static Text placed(String value, Text at) {
    return new Text(value, at.file(), at.from(), at.to());
  }
}
