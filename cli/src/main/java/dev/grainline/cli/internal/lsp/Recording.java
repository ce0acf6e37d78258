package dev.grainline.cli.internal.lsp;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.ModelTrace;
import dev.grainline.materialization.internal.columns.Surroundings;
import dev.grainline.materialization.internal.columns.TestTrace;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.template.internal.TaggedSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Has one source or model traced, and keeps where its SQL and its keys look for columns. */
final class Recording implements Surroundings {
  /** A name under a YAML key, and the rows that it is sought in. */
  record Name(String name, Flow rows, Location key) {}

  /** A bound piece of SQL, and the rows that {@code this} stands for in it. */
  record Piece(TaggedSql text, Bound bound, Optional<Flow> own) {}

  final List<Name> names = new ArrayList<>();
  final List<Piece> pieces = new ArrayList<>();
  private final Project project;
  private final Ref ref;

  Recording(Project project, Ref ref) {
    this.project = project;
    this.ref = ref;
    if (project.node(ref) instanceof ModelNode model) {
      ModelTrace.of(model, this, false);
    }
    TestTrace.problems(project.node(ref), this);
  }

  @Override
  public void named(String name, Flow rows, Location key) {
    names.add(new Name(name, rows, key));
  }

  @Override
  public void bound(TaggedSql text, Bound bound, Optional<Flow> own) {
    pieces.add(new Piece(text, bound, own));
  }

  @Override
  public Node node(Ref other) {
    return project.node(other);
  }

  /** A test names the columns of its own model, wherever those come from. */
  @Override
  public Flow columns(Node node) {
    Flow flow = project.columns().columns(node);
    return !node.ref().equals(ref)
        ? flow
        : Flow.stored(List.of(), flow.isNamed())
            .with(
                flow.columns().stream()
                    .map(each -> TracedColumn.of(each.name(), List.of()).typed(each.type()))
                    .toList());
  }

  @Override
  public List<String> pathColumns(SourceNode source) {
    return project.columns().pathColumns(source);
  }

  @Override
  public Dialect dialect() {
    return project.dialect();
  }

  @Override
  public Optional<TextFile> file(String path) {
    return project.columns().file(path);
  }
}
