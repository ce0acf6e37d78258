package dev.grainline.lineage;

import dev.grainline.internal.Internal;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.internal.ProjectColumns;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The columns of a project's sources and models, and where each comes from. */
public final class Lineage {
  private final Project project;
  private final Function<Node, Optional<List<Column>>> stored;
  private final ProjectColumns columns;

  /**
   * Traces on demand.
   *
   * @param stored the columns that a relation has in the warehouse. Where it has none, they are
   *     worked out from the project's files
   */
  public Lineage(Project project, Function<Node, Optional<List<Column>>> stored) {
    this.project = project;
    this.stored = stored;
    this.columns = project.columns().over(stored);
  }

  /** A node's columns, in order. */
  public List<Field> fields(Ref ref) {
    Node node = project.node(ref);
    NodeColumns traced = columns.of(node.ref());
    Optional<List<Column>> built = stored.apply(node);
    if (built.isPresent()) {
      return built.get().stream()
          .map(each -> field(traced, each.name(), Optional.of(each.type())))
          .toList();
    }
    List<Field> fields = new ArrayList<>();
    traced.output().forEach(each -> fields.add(field(traced, each.name(), each.type())));
    node.declared().columns().stream()
        .filter(each -> traced.flow().listed(each.name()).isEmpty())
        .forEach(each -> fields.add(field(traced, each.name(), each.value().find(Keys.TYPE))));
    return List.copyOf(fields);
  }

  /** The input columns that filter, join, group, order, time or delete a model's rows. */
  @Internal
  public List<Origin> uses(Ref ref) {
    return origins(columns.of(ref).uses());
  }

  private Field field(NodeColumns traced, String name, Optional<SqlType> type) {
    Optional<TracedColumn> column = traced.flow().find(name);
    boolean isExact =
        traced.isUnderstood()
            && (traced.flow().listed(name).isPresent()
                || column.flatMap(TracedColumn::copyOf).isPresent());
    return new Field(name, type, origins(column.map(TracedColumn::from).orElse(Set.of())), isExact);
  }

  private List<Origin> origins(Set<ColumnRef> from) {
    return columns.spelledOut(from).stream()
        .filter(each -> !each.isAny())
        .sorted(Comparator.comparing(ColumnRef::toString))
        .map(each -> new Origin(each.relation(), each.name()))
        .toList();
  }
}
