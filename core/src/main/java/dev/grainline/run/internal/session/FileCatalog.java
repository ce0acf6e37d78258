package dev.grainline.run.internal.session;

import dev.grainline.check.Quarantine;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.Sources;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.materialization.Catalog;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What the project's files tell of the relations that one model reads. The binder describes queries
 * in place of an engine, and a type that it cannot infer is assumed.
 */
public final class FileCatalog implements Catalog {
  private final Project project;
  private final Sources sources;
  private final ModelNode reader;
  private final Map<String, Node> named = new HashMap<>();
  private final Map<String, List<Relation.Attribute>> described = new HashMap<>();
  private final Set<String> assumed = new TreeSet<>();
  private boolean assumesOtherwise;

  public FileCatalog(Project project, Sources sources, ModelNode reader) {
    this.project = project;
    this.sources = sources;
    this.reader = reader;
  }

  /** Writes a query, and tells of each assumption that shows in its text. */
  public String noting(Supplier<String> writing, Consumer<String> notes) {
    String query = writing.get();
    if (!assumed.isEmpty()) {
      List<String> types = List.copyOf(assumed);
      assumesOtherwise = true;
      if (!writing.get().equals(query)) {
        notes.accept(
            "Only a run knows some types, which are here taken to be: "
                + String.join(", ", types)
                + ".");
      }
    }
    NodeColumns own = project.columns().of(reader.ref());
    if (!own.isComplete()
        && (reader.calendar().isPresent() || !reader.declared().columns().isEmpty())) {
      notes.accept("Its input may have more columns, which only a run knows.");
    }
    return query;
  }

  @Override
  public Dialect dialect() {
    return project.dialect();
  }

  @Override
  public String relation(Node node) {
    String name;
    if (node instanceof SourceNode source) {
      name = sources.placeholder(source.declared(), dialect());
    } else {
      TableName table =
          project.node(node.ref()) instanceof ModelNode model
              ? project.table(model)
              : new TableName(project.places().schema(), node.name());
      name = (node instanceof RejectsNode ? table.withSuffix(RejectsNode.SUFFIX) : table).sql();
    }
    named.put(name.replace("\"", ""), node);
    return name;
  }

  @Override
  public List<Column> columns(Node node) {
    return typed(known(node), node);
  }

  @Override
  public List<String> pathColumns(Node node) {
    return Tracer.pathColumns(node, project.columns());
  }

  /** As if the first partition observed the input. */
  @Override
  public Optional<String> observations(Ref model) {
    Context context = Context.of(this, project::node, project.zone());
    String ds =
        context.time().ds(reader.firstPartition().start(), reader.timing().size().orElseThrow());
    return reader
        .observed()
        .map(
            input ->
                Sql.subquery(
                    Sql.select(
                        List.of("*", ds + " AS ds"),
                        Sql.subquery(input.observable(context)) + " AS observed")));
  }

  @Override
  public List<Column> describe(String select) {
    return typed(described.computeIfAbsent(select, this::bind), reader);
  }

  @Override
  public String materialize(List<String> selects, List<Column> columns) {
    return Sql.subquery(Sql.unionAll(selects));
  }

  private List<Relation.Attribute> bind(String select) {
    Bound bound =
        Grammar.of(dialect().name())
            .map(
                grammar ->
                    Binder.shape(
                        select,
                        grammar,
                        (name, isTag) -> {
                          Node node = named.get(name);
                          return node == null
                              ? Relation.open(name)
                              : new Relation(name, known(node), false);
                        }))
            .filter(
                query ->
                    query.isComplete()
                        && query.output().stream().allMatch(column -> column.name().isPresent()))
            .orElseThrow(
                () ->
                    GrainlineException.failed(
                        "the columns of " + reader.name() + " are not known"));
    List<Relation.Attribute> columns = new ArrayList<>();
    for (Output column : bound.output()) {
      columns.add(new Relation.Attribute(column.name().orElseThrow(), column.type().orElse(null)));
    }
    return columns;
  }

  /** A relation's listed columns, and if it is open, any others that the reader names. */
  private List<Relation.Attribute> known(Node node) {
    Flow flow = project.columns().columns(project.node(node.ref()));
    if (node instanceof RejectsNode) {
      flow =
          node.ref().isSource()
              ? Flow.stored(ImportTable.REJECTS, true)
              : flow.plus(List.of(TracedColumn.of(Quarantine.FAILED_TESTS, List.of())));
    } else if (!flow.isNamed()) {
      flow =
          flow.listing(
              project.columns().of(reader.ref()).reads().stream()
                  .filter(
                      read ->
                          read.relation().equals(node.ref())
                              && !read.isAny()
                              && !read.name().equalsIgnoreCase(TimeSql.DS))
                  .map(read -> TracedColumn.of(read.name(), List.of()))
                  .toList());
    }
    return flow.columns().stream()
        .map(each -> new Relation.Attribute(each.name(), each.type().orElse(null)))
        .toList();
  }

  private List<Column> typed(List<Relation.Attribute> columns, Node owner) {
    return columns.stream()
        .map(
            each ->
                new Column(
                    each.name(),
                    Objects.requireNonNullElseGet(each.type(), () -> assume(each.name(), owner))))
        .toList();
  }

  private SqlType assume(String column, Node owner) {
    Optional<PartitionSize> size = owner.timing().size();
    if (size.isPresent()
        && (column.equalsIgnoreCase(TimeSql.DS) || column.equals(Input.PARTITION))) {
      return TimeSql.dsColumn(size.get()).type();
    }
    Optional<Column> declared = Column.find(owner.declared().typedColumns(), column);
    if (declared.isPresent()) {
      return declared.get().type();
    }
    boolean isTime =
        Stream.concat(
                Stream.of(
                    owner.timing().timeColumn(), "__time", Versions.VALID_FROM, Versions.VALID_TO),
                reader.recipe().inputs().stream().flatMap(input -> input.time().stream()))
            .anyMatch(column::equalsIgnoreCase);
    if (assumesOtherwise) {
      return isTime ? SqlType.Simple.TIMESTAMPTZ : SqlType.Simple.BIGINT;
    }
    SqlType type = isTime ? SqlType.Simple.TIMESTAMP : SqlType.Simple.DOUBLE;
    assumed.add(column + " " + type);
    return type;
  }
}
