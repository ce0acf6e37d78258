package dev.grainline.lineage;

import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The columns of a project's sources and models, and where each comes from. */
public final class Lineage {
  private final Project project;
  private final Function<Node, Optional<List<Column>>> stored;
  private final Map<Ref, List<Field>> traced = new HashMap<>();

  /**
   * Traces on demand.
   *
   * @param stored the columns that a relation has in the warehouse. Where it has none, they are
   *     worked out from the project's files, which know only a source's declared columns
   */
  public Lineage(Project project, Function<Node, Optional<List<Column>>> stored) {
    this.project = project;
    this.stored = stored;
  }

  /** A node's columns, in order. Ask in build order, so that a long chain is not one deep call. */
  public List<Field> fields(Ref ref) {
    List<Field> fields = traced.get(ref);
    if (fields == null) {
      fields = trace(project.node(ref));
      traced.put(ref, fields);
    }
    return fields;
  }

  private List<Field> trace(Node node) {
    Optional<List<Column>> columns = stored.apply(node);
    if (node instanceof ModelNode model) {
      return new ModelTrace(model, this::read, project::node).fields(columns);
    }
    List<Field> fields = new ArrayList<>();
    if (columns.isEmpty()) {
      node.declared().columns().forEach(column -> fields.add(Field.from(column.name(), List.of())));
    }
    columns
        .orElse(node.declared().typedColumns())
        .forEach(c -> Field.put(fields, Field.from(c.name(), List.of()).typed(c.type())));
    return fields;
  }

  /** A relation as its readers see it: each column comes from itself. */
  private List<Field> read(Ref ref) {
    Ref owner = RejectsNode.owner(ref);
    Optional<List<Column>> columns = stored.apply(project.node(owner));
    Stream<Field> fields =
        columns.isEmpty()
            ? fields(owner).stream()
            : columns.get().stream().map(c -> Field.from(c.name(), List.of()).typed(c.type()));
    return fields
        .map(f -> new Field(f.name(), f.type(), List.of(new Origin(owner, f.name())), true))
        .toList();
  }
}
