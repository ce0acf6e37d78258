package dev.grainline.dbt.internal;

import dev.grainline.dbt.internal.jinja.Library;
import dev.grainline.dbt.internal.jinja.NodeTranslator;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What each part of an import works with.
 *
 * @param schema dbt's schema for models that name none
 * @param yesterday the day from which histories go on
 */
record Importing(
    DbtProject project,
    DbtArtifacts dbt,
    DbtTables tables,
    Names names,
    Library library,
    NewProject made,
    ImportReport report,
    String schema,
    LocalDate yesterday) {
  NodeTranslator translator(DbtNode node) {
    return new NodeTranslator(library, names, node);
  }

  List<DbtNode> all(String type) {
    return dbt.nodes().stream().filter(node -> node.is(type)).toList();
  }

  void note(DbtNode node, String text) {
    report.note(project.place(node), text);
  }

  void leaveOut(DbtNode node, String text) {
    report.leaveOut(project.place(node), text);
  }

  /**
   * The folder of a node's file, below the one for its kind. A package's are in a folder of their
   * own.
   */
  String folder(DbtNode node) {
    String own = node.file().replaceFirst("^[^/]*/", "").replaceFirst("[^/]*$", "");
    return (node.packageName().equals(dbt.projectName()) ? "" : node.packageName() + "/")
        + (node.is("model") ? "" : node.type() + "s/")
        + own;
  }

  /** A node's SQL, in which each relation has the name that it has in dbt. */
  String aliased(DbtNode node, String template) {
    String text = template;
    for (DbtNode parent : parents(node)) {
      text = Names.aliased(text, names.of(parent), parent.table().name());
    }
    return text;
  }

  List<DbtNode> parents(DbtNode node) {
    return node.parents().stream()
        .distinct()
        .flatMap(id -> dbt.node(id).stream())
        .filter(each -> each.isBuilt() || each.is("source"))
        .toList();
  }

  /** Gives a model the place of dbt's table, which the target's prefix keeps apart. */
  void place(DbtNode node, Ref ref, Draft keys) {
    keys.set("schema", node.table().schema().equals(schema) ? "" : node.table().schema());
    keys.set("alias", node.table().name().equals(ref.name()) ? "" : node.table().name());
  }

  /** Adds what a node says of itself and of its columns. */
  void describe(DbtNode node, Draft keys) {
    keys.set("description", node.json().text("description").strip())
        .set("tags", node.json().texts("tags").stream().distinct().toList());
    Stream.of(node.json(), node.config())
        .forEach(
            part ->
                part.fields("meta")
                    .forEach((key, value) -> keys.in("meta").set(key, value.value())));
    Optional<List<String>> stored = tables.names(node);
    List<String> gone = new ArrayList<>();
    node.json()
        .fields("columns")
        .forEach(
            (name, column) -> {
              if (stored
                  .filter(all -> all.stream().noneMatch(name::equalsIgnoreCase))
                  .isPresent()) {
                gone.add(name);
              } else if (!column.text("description").isBlank()) {
                keys.column(name).set("description", column.text("description").strip());
              }
            });
    if (!gone.isEmpty()) {
      leaveOut(
          node,
          "what is said of columns that "
              + node.name()
              + " does not have: "
              + String.join(", ", gone));
    }
  }
}
