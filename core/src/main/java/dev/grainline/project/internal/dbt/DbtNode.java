package dev.grainline.project.internal.dbt;

import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Map;

/** A model, seed, snapshot, source, test or hook of a dbt manifest. */
public record DbtNode(Json json) {
  public String id() {
    return json.text("unique_id");
  }

  public String name() {
    return json.text("name");
  }

  public String packageName() {
    return json.text("package_name");
  }

  public String type() {
    return json.text("resource_type");
  }

  public boolean is(String type) {
    return type().equals(type);
  }

  public Json config() {
    return json.at("config");
  }

  public String materialized() {
    return config().text("materialized");
  }

  /** Whether dbt builds rows for it: a model, a seed or a snapshot. */
  public boolean isBuilt() {
    return is("model") || is("seed") || is("snapshot");
  }

  public boolean isEphemeral() {
    return materialized().equals("ephemeral");
  }

  /** Its file, relative to its package, with forward slashes. */
  public String file() {
    return json.text("original_file_path").replace('\\', '/');
  }

  public TableName table() {
    return new TableName(
        json.text("schema"), json.at("identifier").or(json.at("alias")).or(json.at("name")).text());
  }

  /** Its name, with its version if it has one. */
  public String versionedName() {
    return json.at("version").isAbsent()
        ? name()
        : name() + "_v" + json.text("version").replace('.', '_');
  }

  public List<String> parents() {
    return json.texts("depends_on", "nodes");
  }

  /** What its YAML says of a column. */
  public Json column(String name) {
    return json.fields("columns").entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Json.NONE);
  }
}
