package dev.grainline.dbt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.conformance.TestProject;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A dbt project as dbt leaves it: its files, its manifest, and its DuckDB file, which is named
 * {@code shop}.
 */
final class DbtFolder {
  private final TestProject project;
  private final JsonObject manifest =
      JsonParser.parseString(
              """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "shop", "adapter_type": "duckdb"},
       "nodes": {}, "sources": {}, "macros": {}}""")
          .getAsJsonObject();

  /** Makes it in the folder {@code shop} of a project. */
  DbtFolder(TestProject project, String settings) {
    this.project = project;
    project.write("shop/dbt_project.yml", "name: shop\nprofile: shop\n" + settings);
    project.write(
        "shop/profiles.yml",
        """
        shop:
          target: dev
          outputs:
            dev: {type: duckdb, path: shop.duckdb}
            prod: {type: postgres, host: "{{ env_var('DB_HOST') }}", port: 5432, dbname: d, user: u, password: written-out}
            far: {type: snowflake}
        """);
    execute("CREATE SCHEMA raw");
  }

  String path() {
    return project.directory().resolve("shop").toString();
  }

  DbtFolder execute(String sql) {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + path() + "/shop.duckdb");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return this;
  }

  DbtFolder source(String name, String rows, String more) {
    add("sources", "source.shop.raw." + name, name, "raw", "models/sources.yml", more)
        .addProperty("source_name", "raw");
    return execute("CREATE TABLE raw." + name + " AS " + rows);
  }

  DbtFolder macro(String name, String jinja) {
    add("macros", "macro.shop." + name, name, "", "macros/" + name + ".sql", "{}")
        .addProperty("macro_sql", jinja);
    return save();
  }

  /** A model that dbt has built as a view of its compiled SQL. */
  DbtFolder model(String name, String jinja, String compiled, String more) {
    return node("model", name, jinja, compiled, more)
        .execute("CREATE VIEW " + name + " AS " + sql(compiled));
  }

  /**
   * A node, with more keys as JSON. Its compiled SQL has {@code @schema.name} for each relation
   * that it depends on.
   */
  DbtFolder node(String type, String name, String jinja, String compiled, String more) {
    String file = type + "s/" + name + ".sql";
    project.write("shop/" + file, jinja);
    JsonObject node = add("nodes", type + ".shop." + name, name, "main", file, more);
    node.addProperty("raw_code", jinja);
    node.addProperty("compiled_code", sql(compiled));
    node.add("checksum", JsonParser.parseString("{checksum: '" + sha256(jinja.strip()) + "'}"));
    node.add(
        "depends_on",
        JsonParser.parseString(
            Pattern.compile("@(\\w+)\\.(\\w+)")
                .matcher(compiled)
                .results()
                .filter(found -> !found.group(2).equals(name))
                .map(
                    found ->
                        "'"
                            + (found.group(1).equals("raw") ? "source.shop.raw." : "model.shop.")
                            + found.group(2)
                            + "'")
                .collect(joining(",", "{nodes: [", "]}"))));
    JsonParser.parseString(more).getAsJsonObject().asMap().forEach(node::add);
    return save();
  }

  private static String sql(String compiled) {
    return compiled.replaceAll("@(\\w+)\\.(\\w+)", "\"shop\".\"$1\".\"$2\"");
  }

  private JsonObject add(
      String part, String id, String name, String schema, String file, String more) {
    JsonObject node = JsonParser.parseString("{config: {materialized: view}}").getAsJsonObject();
    Map.of(
            "unique_id",
            id,
            "name",
            name,
            "resource_type",
            id.replaceFirst("\\..*", ""),
            "package_name",
            "shop",
            "database",
            "shop",
            "schema",
            schema,
            "original_file_path",
            file,
            "relation_name",
            sql("@" + schema + "." + name))
        .forEach(node::addProperty);
    JsonParser.parseString(more).getAsJsonObject().asMap().forEach(node::add);
    manifest.getAsJsonObject(part).add(id, node);
    return node;
  }

  private DbtFolder save() {
    project.write("shop/target/manifest.json", manifest.toString());
    return this;
  }

  private static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
