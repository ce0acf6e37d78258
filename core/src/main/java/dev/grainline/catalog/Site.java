package dev.grainline.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.config.Schemas;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.lineage.Field;
import dev.grainline.lineage.Lineage;
import dev.grainline.lineage.Origin;
import dev.grainline.lineage.StoredColumns;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Keys;
import dev.grainline.model.ModelKeys;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.run.Bench;
import dev.grainline.run.Compiler;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A project's catalog: one page that holds its own data, scripts and styles. */
public final class Site {
  private final String page;

  private Site(JsonObject data) {
    this.page = Page.of(data);
  }

  /**
   * Describes a project, and as much of its warehouse as can be read.
   *
   * @param opener opens the warehouse to read
   * @param notes hears what had to be left out
   */
  public static Site of(
      Project project, Supplier<Warehouse> opener, Clock clock, Consumer<String> notes) {
    JsonObject data = ProjectManifest.heading(project);
    data.addProperty("written_at", clock.instant().toString());
    try (Warehouse warehouse = opener.get();
        Bench bench = warehouse.bench("docs")) {
      StoredColumns stored = new StoredColumns(bench);
      NodeStatus standing = new NodeStatus(warehouse, bench, notes);
      data.add(
          "nodes",
          nodes(project, stored::of, (json, node) -> standing.addTo(json, node, stored.of(node))));
      if (project.models().stream().allMatch(model -> stored.of(model).isEmpty())) {
        notes.accept(notice(data, "has nothing built yet"));
      }
    } catch (GrainlineException unreadable) {
      if (unreadable.outcome() == Outcome.CANCELLED) {
        throw unreadable;
      }
      // The reason may name hosts and users, so it stays out of a page that is passed around.
      String why =
          unreadable.outcome() == Outcome.LOCKED ? "was held by a run" : "could not be read";
      notes.accept(notice(data, why) + "\n  " + unreadable.getMessage());
      data.add("nodes", nodes(project, node -> Optional.empty(), (json, node) -> {}));
    }
    return new Site(data);
  }

  /** Writes the site into a folder, and gives its page. Someone else's page is never replaced. */
  public Path write(Path folder) {
    Path index = folder.resolve("index.html");
    if (Files.exists(index) && !Page.isOurs(index)) {
      throw GrainlineException.invalid(
          index
              + " was not written by Grainline\n  move it away, or name another folder with --out");
    }
    ProjectManifest.replace(index, page);
    return index;
  }

  /** Serves the site to this machine alone, until the server is closed. Port 0 takes any. */
  public SiteServer serve(int port) {
    return new SiteServer(this, port);
  }

  /** The same, but it serves the newest page that was written to a folder. */
  @Internal
  public SiteServer serve(int port, Path folder) {
    Path index = folder.resolve("index.html");
    return new SiteServer(
        () -> {
          try {
            return Page.isOurs(index) ? Files.readAllBytes(index) : page();
          } catch (IOException gone) {
            return page();
          }
        },
        port);
  }

  byte[] page() {
    return page.getBytes(UTF_8);
  }

  private static String notice(JsonObject data, String why) {
    String notice =
        "The target "
            + data.get("target").getAsString()
            + " "
            + why
            + ", so the site shows only what the project's files declare.";
    data.addProperty("notice", notice);
    return notice;
  }

  private static JsonArray nodes(
      Project project,
      Function<Node, Optional<List<Column>>> stored,
      BiConsumer<JsonObject, Node> standing) {
    Lineage lineage = new Lineage(project, stored);
    Compiler compiler = new Compiler(project);
    ProjectFiles files = project.files();
    JsonArray nodes = new JsonArray();
    for (Node node :
        Stream.<Node>concat(project.sources().stream(), project.models().stream()).toList()) {
      JsonObject json = ProjectManifest.node(project, node);
      json.add("columns", columns(project, node, lineage));
      Set<String> paths = new LinkedHashSet<>(List.of(node.declared().path()));
      if (node instanceof ModelNode model) {
        model
            .declared()
            .find(ModelKeys.SQL)
            .map(sql -> sql.at().file())
            .filter(path -> path.endsWith(".sql"))
            .ifPresent(paths::add);
        json.addProperty("sql", compiled(compiler, model));
        json.add("uses", pairs(lineage.uses(model.ref())));
        json.add(
            "tested_against",
            Schemas.strings(
                model.edges().stream()
                    .filter(edge -> edge.mode() == Edge.Mode.TESTED)
                    .map(edge -> RejectsNode.owner(edge.input()).toString())
                    .distinct()
                    .toList()));
        json.add("grain", Schemas.strings(grain(model)));
      }
      JsonObject texts = new JsonObject();
      for (String path : paths) {
        files.text(path, new Diagnostics()).ifPresent(f -> texts.addProperty(path, f.content()));
      }
      json.add("files", texts);
      standing.accept(json, node);
      nodes.add(json);
    }
    return nodes;
  }

  /**
   * All that tells its rows apart: a declared grain holds only within a partition, or a version.
   */
  private static List<String> grain(ModelNode model) {
    Timing timing = model.timing();
    Stream<String> time =
        timing.form() == Timing.Form.VERSIONS
            ? Stream.of(Versions.VALID_FROM)
            : timing.size().isPresent() && !timing.keepsVersions()
                ? Stream.of(TimeSql.DS)
                : Stream.empty();
    return model
        .key()
        .map(key -> Stream.concat(key.stream(), time).distinct().toList())
        .orElse(List.of());
  }

  private static String compiled(Compiler compiler, ModelNode model) {
    try {
      return compiler.sql(model);
    } catch (GrainlineException mistake) {
      return mistake.getMessage().lines().map(line -> "-- " + line).collect(joining("\n"));
    }
  }

  private static JsonArray columns(Project project, Node node, Lineage lineage) {
    JsonArray columns = new JsonArray();
    for (Field field : lineage.fields(node.ref())) {
      if (field.name().isEmpty()) {
        continue;
      }
      JsonObject json = new JsonObject();
      json.addProperty("name", field.name());
      ProjectManifest.add(json, "type", field.type());
      ProjectManifest.add(
          json,
          "description",
          node.declared().column(field.name()).flatMap(column -> column.find(Keys.DESCRIPTION)));
      if (node instanceof ModelNode model) {
        ProjectManifest.add(
            json,
            "additivity",
            project
                .additivity()
                .describe(node.ref(), field.name())
                .or(() -> unknownAdditivity(model, field)));
      }
      json.add("from", pairs(field.origins()));
      if (!field.isExact()) {
        json.addProperty("guessed", true);
      }
      columns.add(json);
    }
    return columns;
  }

  /** A number of which nothing is proved must not look as if it adds. */
  private static Optional<String> unknownAdditivity(ModelNode model, Field field) {
    return field
        .type()
        .filter(
            type ->
                type.isNumeric() && grain(model).stream().noneMatch(field.name()::equalsIgnoreCase))
        .map(unused -> "Unknown: it is no aggregate, and no declared measure.");
  }

  private static JsonArray pairs(List<Origin> origins) {
    JsonArray pairs = new JsonArray();
    origins.forEach(
        origin -> pairs.add(Schemas.strings(List.of(origin.node().toString(), origin.column()))));
    return pairs;
  }
}
