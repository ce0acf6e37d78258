package dev.grainline.project.internal;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Dialect;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.file.FileHeaders;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.internal.Parallel;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.ModelTrace;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.Surroundings;
import dev.grainline.materialization.internal.columns.TestTrace;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The columns of a project's sources and models. Each is worked out when it is first asked for,
 * with what it reads, and then kept. It may be shared between threads.
 */
public final class ProjectColumns implements Surroundings {
  private final Project project;
  private final ProjectFiles files;
  private final Function<Node, Optional<List<Column>>> stored;
  private final Map<Ref, NodeColumns> traced = new HashMap<>();
  private final Map<Ref, NodeColumns> detailed = new HashMap<>();
  private final Map<Ref, List<String>> pathColumns = new HashMap<>();
  private final Map<String, Optional<TextFile>> texts = new HashMap<>();
  private final Set<Ref> underWay = new HashSet<>();

  /** Knows a source by its local files, and by what it declares. */
  public ProjectColumns(Project project, ProjectFiles files) {
    this(project, files, node -> Optional.empty());
  }

  private ProjectColumns(
      Project project, ProjectFiles files, Function<Node, Optional<List<Column>>> stored) {
    this.project = project;
    this.files = files;
    this.stored = stored;
  }

  /**
   * Another reading, in which readers see the columns that a warehouse has. A source that it tells
   * of has no file read, and a model that it tells of is traced only if it is asked for itself.
   */
  public ProjectColumns over(Function<Node, Optional<List<Column>>> warehouse) {
    return new ProjectColumns(project, files, warehouse);
  }

  /** The reading of an edited project, which keeps what is known of all but the changed nodes. */
  public synchronized ProjectColumns without(
      Set<Ref> changed, Project edited, ProjectFiles editedFiles) {
    ProjectColumns next = new ProjectColumns(edited, editedFiles);
    next.traced.putAll(traced);
    next.pathColumns.putAll(pathColumns);
    changed.forEach(next.traced::remove);
    changed.forEach(next.pathColumns::remove);
    return next;
  }

  /** What is known of a source or a model, without fingerprints. */
  public synchronized NodeColumns of(Ref ref) {
    // Inputs come first, so that a long chain is not one deep call.
    Deque<Ref> waiting = new ArrayDeque<>(List.of(ref));
    while (!traced.containsKey(ref)) {
      Node node = project.node(waiting.element());
      List<Ref> missing =
          traced.containsKey(node.ref())
              ? List.of()
              : node.edges().stream()
                  .map(edge -> RejectsNode.owner(edge.input()))
                  .filter(input -> !traced.containsKey(input) && !underWay.contains(input))
                  .filter(input -> stored.apply(project.node(input)).isEmpty())
                  .toList();
      if (underWay.add(node.ref()) && !missing.isEmpty()) {
        missing.forEach(waiting::push);
        continue;
      }
      if (!traced.containsKey(node.ref())) {
        traced.put(
            node.ref(),
            node instanceof ModelNode model
                ? ModelTrace.of(model, this, false)
                : source((SourceNode) node));
      }
      underWay.remove(waiting.pop());
    }
    return traced.get(ref);
  }

  /**
   * Traces every source and model now, those that are equally far from the sources side by side.
   */
  public void traceAll() {
    for (List<Ref> layer : project.graph().layers(Set.copyOf(project.graph().order()))) {
      List<Node> nodes = layer.stream().filter(project::has).map(project::node).toList();
      List<ModelNode> apart =
          nodes.stream()
              .flatMap(
                  node ->
                      node instanceof ModelNode model && readsOnlyTraced(model)
                          ? Stream.of(model)
                          : Stream.empty())
              .toList();
      List<NodeColumns> found = Parallel.map(apart, model -> ModelTrace.of(model, this, false));
      synchronized (this) {
        for (int i = 0; i < apart.size(); i++) {
          traced.putIfAbsent(apart.get(i).ref(), found.get(i));
        }
      }
      nodes.forEach(node -> of(node.ref()));
    }
  }

  /** A test that sets rows aside is traced with its model, and may read that model. */
  private synchronized boolean readsOnlyTraced(ModelNode model) {
    return !traced.containsKey(model.ref())
        && !model.quarantines()
        && model.edges().stream()
            .allMatch(edge -> traced.containsKey(RejectsNode.owner(edge.input())));
  }

  /**
   * As {@link #of}, with fingerprints and with a model's bound SQL, which take more time and
   * memory.
   */
  public synchronized NodeColumns inDetail(Ref ref) {
    return project.node(ref) instanceof ModelNode model
        ? detailed.computeIfAbsent(ref, unused -> ModelTrace.of(model, this, true))
        : of(ref);
  }

  /** The wrong names in a source's or a model's definition and tests. */
  public synchronized List<Diagnostic> problems(Ref ref) {
    List<Diagnostic> problems = new ArrayList<>(of(ref).problems());
    for (Diagnostic found : TestTrace.problems(project.node(ref), this)) {
      if (problems.stream().noneMatch(known -> known.at().equals(found.at()))) {
        problems.add(found);
      }
    }
    return problems.stream().distinct().toList();
  }

  /**
   * The models that read a column, such as {@code source.events.device}, for values or for rows.
   *
   * @throws GrainlineException if there is no such column, or nothing reads it
   */
  public synchronized Set<Ref> readers(String column) {
    int dot = column.indexOf('.', column.indexOf('.') + 1);
    Ref owner =
        Ref.parse(column.substring(0, Math.max(0, dot)))
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "\""
                            + column
                            + "\" is not a column: write column:source.NAME.COLUMN or column:ref.NAME.COLUMN"));
    String name = column.substring(dot + 1);
    if (!project.has(owner)) {
      List<String> known = project.graph().order().stream().map(Ref::toString).toList();
      throw GrainlineException.invalid(
          "there is no " + owner + ": " + Suggestions.fix(owner.toString(), known));
    }
    Set<Ref> readers =
        project.graph().children(owner).stream()
            .filter(
                reader -> of(reader).reads().stream().anyMatch(read -> read.covers(owner, name)))
            .collect(Collectors.toSet());
    Flow flow = of(owner).flow();
    if (flow.find(name).isEmpty()) {
      throw GrainlineException.invalid(
          owner + " has no column \"" + name + "\": " + Suggestions.fix(name, flow.names()));
    }
    if (readers.isEmpty()) {
      throw GrainlineException.invalid(
          "the selector \"column:" + column + "\" matches nothing: no model reads that column");
    }
    return readers;
  }

  /** Columns with each {@code *} written out, as far as its relation's columns are known. */
  public synchronized Set<ColumnRef> spelledOut(Set<ColumnRef> columns) {
    Set<ColumnRef> all = new LinkedHashSet<>();
    for (ColumnRef column : columns) {
      if (column.isAny()) {
        Flow flow = columns(project.node(column.relation()));
        flow.names().forEach(name -> all.add(new ColumnRef(column.relation(), name)));
        flow.unlisted().ifPresent(unused -> all.add(column));
      } else {
        all.add(column);
      }
    }
    return all;
  }

  @Override
  public synchronized Flow columns(Node node) {
    Optional<List<Column>> columns = stored.apply(node);
    if (columns.isPresent()) {
      return Flow.stored(columns.get(), true);
    }
    // A test that sets a model's rows aside may read that model.
    return underWay.contains(node.ref()) ? Flow.stored(List.of(), false) : of(node.ref()).flow();
  }

  @Override
  public Node node(Ref ref) {
    return project.node(ref);
  }

  @Override
  public synchronized List<String> pathColumns(SourceNode source) {
    return pathColumns.computeIfAbsent(
        source.ref(), unused -> FileHeaders.pathColumns(project.directory(), source.declared()));
  }

  @Override
  public Dialect dialect() {
    return project.dialect();
  }

  @Override
  public synchronized Optional<TextFile> file(String path) {
    return texts.computeIfAbsent(path, unused -> files.text(path, new Diagnostics()));
  }

  private NodeColumns source(SourceNode node) {
    Optional<List<Column>> columns = stored.apply(node);
    if (columns.isPresent()) {
      return NodeColumns.ofSource(Flow.stored(columns.get(), true), List.of());
    }
    Source source = node.declared();
    FileHeaders headers = FileHeaders.of(project.ingest(Clock.system(project.zone())), source);
    Flow found = Flow.stored(headers.columns(), headers.isComplete());
    // In files that were not looked at, an undeclared column may have a wider type.
    Flow flow =
        headers.isComplete()
            ? found
            : found.with(
                found.columns().stream()
                    .map(
                        column ->
                            column.typed(column.type().filter(SqlType.Simple.VARCHAR::equals)))
                    .toList());
    List<Diagnostic> problems = new ArrayList<>();
    for (Column declared : SourceColumns.declared(source)) {
      String name =
          found
              .listed(new Headers(source).column(declared.name()))
              .map(TracedColumn::name)
              .orElse(declared.name());
      if (found.find(name).isEmpty()) {
        problems.add(
            SourceColumns.missing(
                source,
                declared,
                headers.columns(),
                "no file of " + source.settings().get(SourceKeys.PATH) + " has a"));
      }
      Optional<Column> typed = Column.find(source.typedColumns(), name);
      flow =
          typed.isPresent()
              ? flow.putting(List.of(TracedColumn.of(typed.get(), List.of())))
              : flow.listing(List.of(TracedColumn.of(name, List.of())));
    }
    return NodeColumns.ofSource(flow, problems);
  }
}
