package dev.grainline.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.check.Check;
import dev.grainline.config.Named;
import dev.grainline.config.Schemas;
import dev.grainline.config.Settings;
import dev.grainline.config.internal.ValueJson;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes {@code manifest.json}: what a project declares, for other tools to read. */
public final class ProjectManifest {
  /** Goes up when a key is removed or changes its meaning, and not when one is added. */
  private static final int VERSION = 1;

  private ProjectManifest() {}

  public static void write(Project project) {
    JsonObject json = heading(project);
    JsonArray sources = new JsonArray();
    project.sources().forEach(source -> sources.add(node(project, source)));
    json.add("sources", sources);
    JsonArray models = new JsonArray();
    project.models().forEach(model -> models.add(traced(project, model)));
    json.add("models", models);
    replace(project.workDirectory().resolve("manifest.json"), json + "\n");
  }

  /** Whoever reads the file meanwhile sees the old text or the new. */
  static void replace(Path file, String text) {
    Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      Path folder = requireNonNull(file.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      try {
        Files.write(draft, text.getBytes(UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.FAILED,
          "cannot write "
              + file
              + "\n  check that its folder is a folder, is writable and has room",
          e);
    }
  }

  static JsonObject heading(Project project) {
    JsonObject json = new JsonObject();
    json.addProperty("version", VERSION);
    json.addProperty("project", project.name());
    json.addProperty("target", project.targetName());
    json.addProperty("engine", project.dialect().name());
    json.addProperty("time_zone", project.zone().getId());
    json.addProperty("start", project.start().toString());
    return json;
  }

  static JsonObject node(Project project, Node node) {
    Settings settings = node.declared().settings();
    JsonObject json = new JsonObject();
    json.addProperty("id", node.ref().toString());
    json.addProperty("name", node.name());
    json.addProperty("kind", node.kindName());
    json.addProperty("file", node.declared().path());
    add(json, "description", settings.find(Keys.DESCRIPTION));
    add(json, "owner", settings.find(Keys.OWNER));
    json.add("tags", Schemas.strings(settings.get(Keys.TAGS)));
    JsonObject meta = new JsonObject();
    settings.get(Keys.META).forEach(entry -> meta.add(entry.name(), ValueJson.of(entry.value())));
    json.add("meta", meta);
    add(json, "time", Optional.of(node.timing()).filter(Timing::isTimed).map(Timing::timeColumn));
    if (node instanceof ModelNode model) {
      json.addProperty("table", project.table(model).toString());
      add(json, "partition", model.calendar().map(calendar -> calendar.size()));
      json.add("grain", Schemas.strings(model.declared().grain()));
    } else {
      add(json, "path", settings.find(SourceKeys.PATH));
      add(json, "table", settings.find(SourceKeys.TABLE));
      Stream.of(SourceKeys.CONNECTION, SourceKeys.QUERY)
          .filter(settings::has)
          .forEach(key -> add(json, key.name(), settings.find(key)));
    }
    json.add("depends_on", Schemas.strings(inputs(node).stream().map(Ref::toString).toList()));
    json.add("columns", columns(node));
    json.add("tests", tests(node));
    return json;
  }

  /** A model, with its columns and what they are made of. */
  private static JsonObject traced(Project project, ModelNode model) {
    NodeColumns columns = project.columns().of(model.ref());
    JsonObject json = node(project, model);
    json.addProperty("understood", columns.isUnderstood());
    json.addProperty("complete", columns.isComplete());
    JsonArray output = new JsonArray();
    for (TracedColumn column : columns.output()) {
      JsonObject entry = new JsonObject();
      entry.addProperty("name", column.name());
      add(entry, "type", column.type());
      entry.add("from", names(project, column.from()));
      output.add(entry);
    }
    json.add("output", output);
    json.add("uses", names(project, columns.uses()));
    return json;
  }

  private static JsonArray names(Project project, Set<ColumnRef> columns) {
    return Schemas.strings(
        project.columns().spelledOut(columns).stream().map(ColumnRef::toString).sorted().toList());
  }

  /** What a node's rows are computed from. */
  public static List<Ref> inputs(Node node) {
    return node.edges().stream()
        .filter(edge -> edge.mode() != Edge.Mode.TESTED)
        .map(edge -> RejectsNode.owner(edge.input()))
        .filter(input -> !input.equals(node.ref()))
        .distinct()
        .toList();
  }

  static void add(JsonObject json, String key, Optional<?> value) {
    value.ifPresent(present -> json.addProperty(key, present.toString()));
  }

  private static JsonArray columns(Node node) {
    JsonArray columns = new JsonArray();
    for (Named<Settings> column : node.declared().columns()) {
      JsonObject json = new JsonObject();
      json.addProperty("name", column.name());
      add(json, "type", column.value().find(Keys.TYPE));
      add(json, "description", column.value().find(Keys.DESCRIPTION));
      add(json, "entity", column.value().find(Keys.ENTITY));
      columns.add(json);
    }
    return columns;
  }

  private static JsonArray tests(Node node) {
    JsonArray tests = new JsonArray();
    for (Check check : Stream.concat(node.checks().stream(), node.lateChecks().stream()).toList()) {
      JsonObject json = new JsonObject();
      json.addProperty("name", check.name());
      json.addProperty("severity", check.severity().name().toLowerCase(Locale.ROOT));
      add(json, "column", check.column());
      tests.add(json);
    }
    return tests;
  }
}
