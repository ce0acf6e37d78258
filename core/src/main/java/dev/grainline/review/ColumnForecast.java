package dev.grainline.review;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.materialization.Catalog;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Has the engine check each affected model's query against the columns that its inputs will have.
 * No query is run: an affected input is stood in for by a relation with no rows.
 */
final class ColumnForecast implements Catalog {
  private final Warehouse warehouse;
  private final Project project;
  private final Bench bench;
  private final Map<Ref, List<Column>> coming = new HashMap<>();
  private final Set<Ref> unknown = new HashSet<>();

  ColumnForecast(Warehouse warehouse, Bench bench) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.bench = bench;
  }

  /** By model: the columns that it loses or retypes, or why its query would fail. */
  Map<Ref, List<String>> breaks(Set<Ref> affected) {
    Map<Ref, List<String>> found = new HashMap<>();
    for (Ref ref : project.graph().order()) {
      Node node = project.node(ref);
      if (!affected.contains(ref)) {
        continue;
      }
      boolean canTell =
          project.graph().parents(ref).stream()
              .allMatch(
                  parent ->
                      coming.containsKey(parent)
                          || (!unknown.contains(parent)
                              && stored(project.node(parent)).isPresent()));
      if (node instanceof SourceNode) {
        stored(node).ifPresent(columns -> coming.put(ref, redeclared(node, columns)));
      } else if (canTell && node instanceof ModelNode model && model.observed().isEmpty()) {
        found.put(ref, check(model));
      }
      if (!coming.containsKey(ref)) {
        unknown.add(ref);
      }
    }
    return found;
  }

  private List<String> check(ModelNode model) {
    try {
      Rows rows =
          model.rows(Context.of(this, project::node, project.zone()), model.firstPartition());
      describe(rows.select());
      List<Column> columns =
          model.timing().form() == Timing.Form.CURRENT
              ? Versions.withoutValidity(rows.columns())
              : rows.columns();
      coming.put(model.ref(), columns);
      return stored(model).map(old -> Breaks.columns(old, columns(model))).orElse(List.of());
    } catch (GrainlineException refused) {
      if (refused.outcome() == Outcome.CANCELLED
          || (refused instanceof EngineException failure
              && failure.fault() == EngineException.Fault.SYSTEM)) {
        throw refused;
      }
      return List.of(Breaks.FAILS + refused.getMessage().lines().findFirst().orElse(""));
    }
  }

  private Optional<List<Column>> stored(Node node) {
    boolean exists =
        node instanceof SourceNode source
            ? warehouse.sources().relation(source.declared(), bench.session()).isPresent()
            : Stream.concat(
                    Stream.of(node.ref()),
                    node
                        .declared()
                        .settings()
                        .find(ModelKeys.RENAMED_FROM)
                        .map(Ref::model)
                        .stream())
                .anyMatch(ref -> warehouse.states().get(ref).published().isPresent());
    return exists ? Optional.of(bench.columns(node)) : Optional.empty();
  }

  private static List<Column> redeclared(Node source, List<Column> stored) {
    List<Column> declared = source.declared().typedColumns();
    List<Column> columns = new ArrayList<>(declared);
    stored.stream()
        .filter(column -> Column.find(declared, column.name()).isEmpty())
        .forEach(columns::add);
    source.declared().columns().stream()
        .filter(column -> Column.find(columns, column.name()).isEmpty())
        .forEach(column -> columns.add(new Column(column.name(), SqlType.Simple.VARCHAR)));
    return columns;
  }

  @Override
  public Dialect dialect() {
    return bench.dialect();
  }

  @Override
  public String relation(Node node) {
    List<Column> columns = node instanceof RejectsNode ? null : coming.get(node.ref());
    return columns == null ? bench.relation(node) : noRows(columns);
  }

  @Override
  public List<String> pathColumns(Node node) {
    return bench.pathColumns(node);
  }

  @Override
  public List<Column> describe(String select) {
    return bench.describe(select);
  }

  @Override
  public String materialize(List<String> selects, List<Column> columns) {
    return Sql.subquery(Sql.unionAll(selects));
  }
}
