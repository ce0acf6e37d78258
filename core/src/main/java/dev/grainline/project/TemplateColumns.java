package dev.grainline.project;

import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.internal.ProjectColumns;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.template.internal.RelationColumns;
import java.util.List;
import java.util.Optional;

/** The columns of the sources and models that are linked, as templates see them. */
final class TemplateColumns implements RelationColumns {
  private final Project project;
  private final ProjectColumns traced;
  private final ProjectColumns named;

  TemplateColumns(Project project, ProjectFiles files) {
    this.project = project;
    this.traced = new ProjectColumns(project, files);
    this.named = traced.over(TemplateColumns::declared);
  }

  @Override
  public Optional<List<Listed>> of(Ref relation) {
    if (!project.has(relation)) {
      return Optional.empty();
    }
    NodeColumns all = named.of(relation);
    if (!all.flow().isNamed()) {
      return Optional.empty();
    }
    return Optional.of(
        all.output().stream()
            .map(
                column -> {
                  Optional<SqlType> type =
                      traced.of(relation).flow().listed(column.name()).flatMap(TracedColumn::type);
                  return new Listed(
                      column.name(), type.map(Object::toString), type.map(project.dialect()::type));
                })
            .toList());
  }

  /**
   * Only a run sees a source's table, so here it has the columns that it lists. Their types are not
   * used.
   */
  private static Optional<List<Column>> declared(Node node) {
    return node instanceof SourceNode source
            && (!SourceKeys.isFiles(source.declared()) || SourceKeys.isRemote(source.declared()))
            && !source.declared().columns().isEmpty()
        ? Optional.of(
            source.declared().columns().stream()
                .map(
                    column ->
                        new Column(
                            column.name(),
                            column.value().find(Keys.TYPE).orElse(SqlType.Simple.VARCHAR)))
                .toList())
        : Optional.empty();
  }
}
