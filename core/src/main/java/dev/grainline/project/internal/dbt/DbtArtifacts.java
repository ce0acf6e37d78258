package dev.grainline.project.internal.dbt;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** dbt's {@code manifest.json}, and its {@code catalog.json} if there is one. */
public final class DbtArtifacts {
  private static final Pattern VERSION = Pattern.compile("/manifest/v(\\d{1,4})\\.json");
  private static final int OLDEST = 10;
  private static final int NEWEST = 12;

  /** A column of a table, with its type in the engine's words. */
  public record StoredColumn(String name, String type) {
    /** The type that holds its values just as they are, if there is one. */
    public Optional<SqlType> portableType() {
      String word = type.toLowerCase(Locale.ROOT);
      return switch (word) {
        case "smallint", "float", "numeric", "json" -> Optional.empty();
        case "timestamp with time zone" -> Optional.of(SqlType.Simple.TIMESTAMPTZ);
        case "timestamp without time zone" -> Optional.of(SqlType.Simple.TIMESTAMP);
        case "double precision", "float8" -> Optional.of(SqlType.Simple.DOUBLE);
        case "character varying", "string" -> Optional.of(SqlType.Simple.VARCHAR);
        default -> SqlType.parse(word);
      };
    }
  }

  private final Json manifest;
  private final Json catalog;
  private final Map<String, DbtNode> nodes = new TreeMap<>();
  private final Map<String, Integer> namesakes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private DbtArtifacts(Json manifest, Json catalog) {
    this.manifest = manifest;
    this.catalog = catalog;
    Stream.of("nodes", "sources")
        .forEach(
            part -> manifest.fields(part).forEach((id, json) -> nodes.put(id, new DbtNode(json))));
    nodes.values().stream()
        .filter(DbtNode::isBuilt)
        .forEach(node -> namesakes.merge(node.versionedName(), 1, Integer::sum));
  }

  /**
   * Reads those in a folder, such as a project's {@code target}.
   *
   * @throws GrainlineException with the dbt command to run, if there is no manifest that can be
   *     read
   */
  public static DbtArtifacts read(Path folder) {
    Path file = folder.resolve("manifest.json");
    if (!Files.isRegularFile(file)) {
      throw GrainlineException.invalid(
          "there is no " + file + "\n  in the dbt project, run: dbt compile");
    }
    Json manifest = parse(file, "dbt compile");
    Matcher version = VERSION.matcher(manifest.text("metadata", "dbt_schema_version"));
    int number = version.find() ? Integer.parseInt(version.group(1)) : 0;
    if (number < OLDEST || number > NEWEST) {
      throw GrainlineException.invalid(
          file
              + (number == 0 ? " is no manifest of dbt's" : " is of version v" + number)
              + ", and v10 to v12 can be read\n  with dbt Core 1.6 or later, run: dbt compile");
    }
    Path catalog = folder.resolve("catalog.json");
    return new DbtArtifacts(
        manifest, Files.isRegularFile(catalog) ? parse(catalog, "dbt docs generate") : Json.NONE);
  }

  private static Json parse(Path file, String command) {
    try (java.io.Reader reader = Files.newBufferedReader(file)) {
      return new Json(JsonParser.parseReader(reader));
    } catch (IOException | JsonParseException e) {
      throw new GrainlineException(
          Outcome.INVALID,
          file + " cannot be read as JSON\n  in the dbt project, run: " + command,
          e);
    }
  }

  public Json manifest() {
    return manifest;
  }

  public String projectName() {
    return manifest.text("metadata", "project_name");
  }

  public String engine() {
    return manifest.text("metadata", "adapter_type");
  }

  /** The enabled nodes and sources, by their ids. */
  public Collection<DbtNode> nodes() {
    return nodes.values();
  }

  public Optional<DbtNode> node(String id) {
    return Optional.ofNullable(nodes.get(id));
  }

  /** What an import calls a model, seed or snapshot: a package's gives way to the project's own. */
  public String modelName(DbtNode node) {
    boolean isShared =
        namesakes.getOrDefault(node.versionedName(), 0) > 1
            && !node.packageName().equals(projectName());
    String name =
        ((isShared ? node.packageName() + "_" : "") + node.versionedName())
            .replaceAll("[^\\p{L}\\p{N}_-]", "_");
    return name.replaceFirst("__(rejects|rebuild|history)$", "_$1");
  }

  /** Whether it is a source in a DuckDB file that dbt attaches, and builds nothing in. */
  public boolean isAttached(DbtNode node) {
    String database = node.json().text("database");
    return engine().equals("duckdb")
        && node.is("source")
        && !database.isEmpty()
        && !namesakes.isEmpty()
        && nodes.values().stream()
            .filter(DbtNode::isBuilt)
            .noneMatch(built -> built.json().text("database").equalsIgnoreCase(database));
  }

  /** Its table as a source's {@code table} has it, with the catalog where that may be another. */
  public String place(DbtNode node) {
    Stream<String> database =
        engine().equals("trino") || isAttached(node)
            ? Stream.of(node.json().text("database"))
            : Stream.empty();
    return Stream.concat(database, Stream.of(node.table().schema(), node.table().name()))
        .map(part -> part.matches("[^.\\s\"]+") ? part : '"' + part + '"')
        .collect(joining("."));
  }

  /** The columns of its table, in order, if the catalog has it. */
  public Optional<List<StoredColumn>> columns(DbtNode node) {
    Collection<Json> columns =
        catalog.fields(node.is("source") ? "sources" : "nodes", node.id(), "columns").values();
    return Optional.of(
            columns.stream()
                .sorted(
                    Comparator.comparing((Json column) -> column.text("index").length())
                        .thenComparing(column -> column.text("index")))
                .map(column -> new StoredColumn(column.text("name"), column.text("type")))
                .toList())
        .filter(found -> !found.isEmpty());
  }

  /** All that it is made from, the nearest first. */
  public List<DbtNode> ancestors(DbtNode node) {
    Map<String, DbtNode> found = new LinkedHashMap<>();
    Deque<String> open = new ArrayDeque<>(node.parents());
    while (!open.isEmpty()) {
      node(open.remove())
          .filter(parent -> found.putIfAbsent(parent.id(), parent) == null)
          .ifPresent(parent -> open.addAll(parent.parents()));
    }
    return List.copyOf(found.values());
  }

  /** How users name it: a source with the name of its group. */
  public String label(DbtNode node) {
    return node.is("source")
        ? node.json().text("source_name") + "." + node.name()
        : modelName(node);
  }

  /** The nodes and sources that are not enabled. */
  public List<DbtNode> disabled() {
    return manifest.fields("disabled").values().stream()
        .flatMap(each -> each.items().stream())
        .map(DbtNode::new)
        .toList();
  }
}
