package dev.grainline.openlineage;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.check.Check;
import dev.grainline.config.Settings;
import dev.grainline.lineage.Field;
import dev.grainline.lineage.Origin;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Declared;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Describes sources and models as OpenLineage datasets.
 *
 * @param prefix what goes before {@code schema.table}
 * @param isStandard whether to follow OpenLineage's conventions where the default departs from them
 */
record Datasets(Project project, String namespace, String prefix, boolean isStandard) {
  JsonObject named(Ref ref) {
    Node node = project.node(ref);
    if (node instanceof ModelNode model) {
      return JobRun.named(namespace, prefix + project.table(model));
    }
    Settings source = node.declared().settings();
    if (node instanceof SourceNode read && SourceKeys.isRemote(read.declared())) {
      return remote(read);
    }
    return source
        .find(SourceKeys.TABLE)
        .map(
            table ->
                JobRun.named(namespace, (table.split("\\.", -1).length > 2 ? "" : prefix) + table))
        .orElseGet(() -> JobRun.named("file", fileName(source.get(SourceKeys.PATH))));
  }

  /** A database is known by its connection's name, since its address may be a secret. */
  private static JsonObject remote(SourceNode node) {
    Settings source = node.declared().settings();
    if (!source.has(SourceKeys.PATH)) {
      return JobRun.named(
          source.get(SourceKeys.CONNECTION), source.find(SourceKeys.TABLE).orElse(node.name()));
    }
    String[] parts = source.get(SourceKeys.PATH).split("/", 4);
    return JobRun.named(
        parts[0] + "//" + parts[2], parts.length < 4 || parts[3].isEmpty() ? "/" : parts[3]);
  }

  /** No rows are written to a view, so it has no count. */
  void addRowCount(JsonObject dataset, Ref ref, long rows) {
    Timing.Form form = project.node(ref).timing().form();
    if (form != Timing.Form.VIEW && form != Timing.Form.CURRENT) {
      Facet.STATISTICS.addTo(dataset).addProperty("rowCount", rows);
    }
  }

  /** With its description, and its columns if it has been built. */
  JsonObject described(Ref ref, Optional<List<Column>> columns) {
    Declared declared = project.node(ref).declared();
    JsonObject dataset = named(ref);
    declared
        .settings()
        .find(Keys.DESCRIPTION)
        .ifPresent(text -> Facet.DOCUMENTATION.addTo(dataset).addProperty("description", text));
    if (columns.isPresent()) {
      JsonArray fields = new JsonArray();
      for (Column column : columns.get()) {
        JsonObject field = new JsonObject();
        field.addProperty("name", column.name());
        field.addProperty("type", column.type().toString());
        declared
            .column(column.name())
            .flatMap(keys -> keys.find(Keys.DESCRIPTION))
            .ifPresent(text -> field.addProperty("description", text));
        fields.add(field);
      }
      Facet.SCHEMA.addTo(dataset).add("fields", fields);
    }
    return dataset;
  }

  void addLineage(JsonObject dataset, List<Field> columns) {
    JsonObject fields = new JsonObject();
    for (Field column : columns) {
      JsonArray inputs = new JsonArray();
      for (Origin origin : column.origins()) {
        JsonObject input = named(origin.node());
        input.addProperty("field", origin.column());
        inputs.add(input);
      }
      JsonObject field = new JsonObject();
      field.add("inputFields", inputs);
      if (!column.isExact()) {
        field.addProperty(
            "transformationDescription", "best effort: the columns that it may come from");
      }
      fields.add(column.name(), field);
    }
    Facet.COLUMN_LINEAGE.addTo(dataset).add("fields", fields);
  }

  /** With the results of its tests: each one's status, by its name. */
  JsonObject tested(Ref ref, Map<String, String> statuses) {
    Node node = project.node(ref);
    JsonArray assertions = new JsonArray();
    for (Check check : Stream.concat(node.checks().stream(), node.lateChecks().stream()).toList()) {
      if (statuses.containsKey(check.name())) {
        JsonObject assertion = new JsonObject();
        assertion.addProperty("assertion", isStandard ? check.kind() : check.name());
        assertion.addProperty("name", check.name());
        assertion.addProperty("success", "passed".equals(statuses.get(check.name())));
        assertion.addProperty("severity", check.severity().blocks() ? "error" : "warn");
        check.column().ifPresent(column -> assertion.addProperty("column", column));
        assertions.add(assertion);
      }
    }
    JsonObject dataset = named(ref);
    Facet.ASSERTIONS.addTo(dataset).add("assertions", assertions);
    return dataset;
  }

  /** Only the folders before a wildcard are resolved, since not every system has paths with one. */
  private String fileName(String pattern) {
    if (!isStandard || pattern.contains("://")) {
      return pattern;
    }
    String written = pattern.replace('\\', '/');
    int fixed = written.split("[*?]", 2)[0].lastIndexOf('/') + 1;
    Path folder = project.directory().toAbsolutePath().resolve(written.substring(0, fixed));
    String start = folder.normalize().toString().replace(File.separatorChar, '/');
    return (start + "/" + written.substring(fixed)).replaceFirst("^//", "/").replaceFirst("/$", "");
  }
}
