package dev.grainline.run;

import dev.grainline.aggregate.Output;
import dev.grainline.check.Check;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Observations;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.internal.Internal;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.Additions;
import dev.grainline.materialization.Catalog;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.internal.input.Pivots;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.run.internal.build.InputChanges;
import dev.grainline.run.internal.session.SqlLog;
import dev.grainline.run.internal.session.WideSums;
import dev.grainline.run.internal.test.SampledTests;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's session, opened when it is first needed, and the project's relations as it sees
 * them.
 */
public final class Bench implements Catalog, AutoCloseable {
  /** A query has the same columns for every range, unless it pivots. */
  private static final Pattern TIME_LITERAL =
      Pattern.compile("(DATE|TIMESTAMP|TIMESTAMPTZ) '\\d[^']*'");

  private final Warehouse warehouse;
  private final Project project;
  private final String tag;
  private final Optional<SqlLog> log;
  private final Map<String, List<Column>> described = new HashMap<>();
  private final WideSums sums = new WideSums();
  private final Map<Ref, String> standIns = new HashMap<>();

  /** Asked for once for each partition of a query, and good until the next query or statement. */
  private final Map<Ref, String> sourceRelations = new HashMap<>();

  private @Nullable Session session;
  private int statements;
  private boolean isRecording;
  private boolean isForUser;
  private boolean isUnsampled;

  Bench(Warehouse warehouse, String tag, Optional<SqlLog> log) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.tag = tag;
    this.log = log;
  }

  public Session session() {
    if (session == null) {
      session = warehouse.engine().session(tag, this::observe);
      session.advise(warehouse.advice());
    }
    return session;
  }

  public Context context() {
    sourceRelations.clear();
    return Context.of(this, project::node, project.zone());
  }

  /** Those of a node's tests that can be applied here. */
  @Internal
  public List<Check> applicable(Node node, List<Check> checks) {
    return SampledTests.applied(warehouse, node, checks);
  }

  /** Records in the ledger what is safe to believe at once. */
  public void record(List<Update> updates, List<Entry> entries) {
    if (!updates.isEmpty() || !entries.isEmpty()) {
      uncounted(() -> warehouse.ledger().record(session(), updates, entries));
    }
  }

  public void record(Update... updates) {
    record(List.of(updates), List.of());
  }

  /** Marks stale what was built from these times of a source or model, before they change. */
  public void changing(Ref ref, IntervalSet times, Update... own) {
    changing(ref, times, UnaryOperator.identity(), own);
  }

  private void changing(Ref ref, IntervalSet times, UnaryOperator<Update> asMark, Update... own) {
    record(
        Stream.concat(
                warehouse.states().changing(ref, times, project.zone()).stream().map(asMark),
                Stream.of(own))
            .toList(),
        warehouse.ledger().announce(ref, times));
  }

  /** As {@link #changing}, where these times gain rows, and lose and change none. */
  @Internal
  public void adding(Ref ref, IntervalSet times, Update... own) {
    changing(ref, times, mark -> Additions.marking(mark, ref, times), own);
  }

  /** Takes hold of what the run did not know that it would write, such as a model to revive. */
  @Internal
  public void hold(List<Ref> refs) {
    List<Ref> added = refs.stream().filter(ref -> !warehouse.ledger().holds(ref)).toList();
    warehouse.ledger().hold(this::session, added);
    // Another run may have imported more of it meanwhile.
    added.stream().filter(Ref::isSource).forEach(warehouse.sources()::forget);
  }

  /** Records what a publication makes true, and commits it. */
  public void commit(Publication publication, List<Update> updates, List<Entry> entries) {
    commit(publication, List.of(), updates, entries);
  }

  /** The same, together with updates that were put off: see {@code Ledger.commit}. */
  @Internal
  public void commit(
      Publication publication, List<Update> early, List<Update> updates, List<Entry> entries) {
    uncounted(() -> warehouse.ledger().commit(session(), publication, early, updates, entries));
  }

  /** The table that a model's rows are in: where it was last published. */
  public TableName table(ModelNode model) {
    Optional<Ref> former = model.declared().find(ModelKeys.RENAMED_FROM).map(Ref::model);
    return warehouse
        .states()
        .get(model.ref())
        .published()
        .or(() -> former.flatMap(ref -> warehouse.states().get(ref).published()))
        .map(Published::table)
        .orElseThrow(
            () ->
                GrainlineException.failed(
                    model.declared().path()
                        + ": "
                        + model.name()
                        + " has not been built\n  build it with: grainline run -s +"
                        + model.name()));
  }

  /** One of the tables that Grainline keeps for a model, which renaming the model does not move. */
  public TableName internal(String purpose, Ref model) {
    return project.places().internal(purpose, warehouse.states().identity(model));
  }

  @Override
  public Dialect dialect() {
    return project.dialect();
  }

  @Override
  public String relation(Node node) {
    if (warehouse.past().isPresent()) {
      return warehouse.past().get().apply(this, node);
    }
    if (node instanceof RejectsNode) {
      return rejects(project.node(node.ref()))
          .orElseThrow(
              () ->
                  GrainlineException.failed(
                      node.declared().path()
                          + ": "
                          + node.name()
                          + " has no rejects\n  they are made by a run, with on_bad_row or severity set to quarantine"));
    }
    if (node instanceof ModelNode model) {
      String standIn = standIns.get(model.ref());
      return standIn == null ? table(model).sql() : standIn;
    }
    String known = sourceRelations.get(node.ref());
    String relation = known == null ? sourceRelation(node) : known;
    sourceRelations.put(node.ref(), relation);
    return relation;
  }

  private String sourceRelation(Node node) {
    Source source = (Source) node.declared();
    return (isUnsampled
            ? warehouse.sources().unsampled(source, session())
            : warehouse.sources().relation(source, session()))
        .orElseThrow(
            () ->
                GrainlineException.failed(
                    node.declared().path()
                        + ": the source "
                        + node.name()
                        + " is not in the warehouse\n  import it with: grainline run"));
  }

  @Override
  public boolean exists(Node node) {
    return node.declared() instanceof Source source
        ? warehouse.sources().relation(source, session()).isPresent()
        : standIns.containsKey(node.ref())
            || warehouse.states().get(node.ref()).published().isPresent();
  }

  @Override
  public LocalDateTime builtUntil(Node node, LocalDateTime end) {
    IntervalSet built = warehouse.states().get(node.ref()).built().intersect(Interval.until(end));
    return built.isEmpty() || standIns.containsKey(node.ref()) ? end : built.end();
  }

  @Override
  public List<Column> typedColumns(Node source) {
    List<Column> columns = new ArrayList<>(source.declared().typedColumns());
    if (source instanceof SourceNode files && SourceKeys.isFiles(files.declared())) {
      session()
          .columns(ImportTable.of(project.places(), source.ref()).name())
          .ifPresent(columns::addAll);
    }
    return columns;
  }

  @Override
  public List<Column> columns(Node node) {
    return describe("SELECT * FROM " + relation(node) + " AS relation");
  }

  @Override
  public String inZone(Node node, String rows) {
    ZoneId zone = project.zone();
    return inZone(
        this,
        node,
        rows,
        zoned ->
            isForUser ? dialect().inZoneForClient(zoned, zone) : dialect().inZone(zoned, zone));
  }

  /** {@link Catalog#inZone}, for any catalog that an engine stands behind. */
  public static String inZone(
      Catalog catalog, Node node, String rows, UnaryOperator<String> convert) {
    return convert.apply("").isEmpty() ? rows : inZone(catalog.columns(node), rows, convert);
  }

  /** A relation with these columns, with its zoned values converted. */
  @Internal
  public static String inZone(List<Column> columns, String rows, UnaryOperator<String> convert) {
    List<Output> outputs =
        columns.stream()
            .map(
                column ->
                    column.type() == SqlType.Simple.TIMESTAMPTZ
                        ? new Output(column, convert.apply(column.sql()))
                        : Rows.same(column))
            .toList();
    return outputs.stream().allMatch(output -> output.equals(Rows.same(output.column())))
        ? rows
        : Sql.subquery(Rows.of(outputs, rows + " AS zoned").select());
  }

  @Override
  public List<String> pathColumns(Node node) {
    List<String> columns = new ArrayList<>();
    Deque<Node> open = new ArrayDeque<>(List.of(node));
    while (!open.isEmpty()) {
      Node next = open.remove();
      if (next instanceof SourceNode source) {
        columns.addAll(warehouse.sources().pathColumns(source.declared(), session()));
      } else if (next instanceof ModelNode model
          && model.declared().find(ModelKeys.SELECT).isEmpty()) {
        model.recipe().inputs().forEach(input -> input.origin().ifPresent(open::add));
      }
    }
    return columns;
  }

  @Override
  public Optional<String> quarantined(Node node) {
    if (node instanceof SourceNode source) {
      return warehouse.sources().quarantined(source.declared(), session());
    }
    // A recipe holds its inputs as they were before they were given their tests.
    return rejects(node instanceof ModelNode ? project.node(node.ref()) : node)
        .map(
            table ->
                "(SELECT "
                    + Sql.quoteAll(Column.names(columns(node)))
                    + " FROM "
                    + table
                    + " AS rejects)");
  }

  @Override
  public Optional<String> observations(Ref model) {
    PartitionSize size = project.node(model).timing().size().orElseThrow();
    return Observations.relation(
        session(), internal(InputChanges.OBSERVATIONS, model), size, project.zone());
  }

  @Override
  public List<Column> describe(String select) {
    String key = Pivots.isIn(select) ? select : TIME_LITERAL.matcher(select).replaceAll("$1");
    return described.computeIfAbsent(key, unused -> session().describe(select));
  }

  @Internal
  @Override
  public List<Column> keptColumns(ModelNode model) {
    States states = warehouse.states();
    return states
        .get(model.ref())
        .published()
        .filter(unused -> Edit.of(model, states) == Edit.NONE)
        .flatMap(published -> session().columns(published.storage()))
        .orElse(List.of());
  }

  @Internal
  @Override
  public boolean hasWideSums(ModelNode model, Context context) {
    Optional<Published> published = warehouse.states().get(model.ref()).published();
    return sums.has(model, context, published.map(Published::shape).orElse(""));
  }

  /** See {@link WideSums#widenFor}. */
  @Internal
  public void widenSumsFor(GrainlineException error, ModelNode model) {
    sums.widenFor(error, model, context());
  }

  @Override
  public Rows unerased(Rows rows, Map<String, String> entities) {
    return entities.isEmpty()
        ? rows
        : warehouse
            .sources()
            .erased(session())
            .leaveOut(Sql.subquery(rows.select()), rows.columns(), entities, session())
            .map(select -> new Rows(select, rows.columns()))
            .orElse(rows);
  }

  @Override
  @Internal
  public Optional<List<Row>> ask(String select) {
    return Optional.of(session().query(select));
  }

  @Override
  public String materialize(List<String> selects, List<Column> columns) {
    TableName scratch = session().scratch(columns);
    selects.forEach(select -> session().execute("INSERT INTO " + scratch.sql() + "\n" + select));
    return scratch.sql();
  }

  @Override
  public void close() {
    log.ifPresent(SqlLog::close);
    if (session != null) {
      session.close();
    }
  }

  /** Has everything on this bench read {@code relation} for a model, such as its staged rows. */
  @Internal
  public void standIn(Ref model, String relation) {
    standIns.put(model, relation);
  }

  @Internal
  public void clearStandIns() {
    standIns.clear();
  }

  /** Keeps the rows of these queries as those that failed a test. */
  @Internal
  public void storeFailures(Ref node, String test, Map<Interval, String> selects) {
    warehouse.storedFailures().add(session(), node, test, selects);
  }

  /** Has sources read with every entity, even in a sample. */
  @Internal
  public void readUnsampled() {
    isUnsampled = true;
  }

  /** Has relations read so that their values can be shown, and not only computed with. */
  void readForUser() {
    isForUser = true;
  }

  /** To be called when a table that has been read changes its columns. */
  @Internal
  public void forgetColumns() {
    described.clear();
  }

  @Internal
  public int statements() {
    return statements;
  }

  private Optional<String> rejects(Node owner) {
    if (!owner.quarantines()) {
      return Optional.empty();
    }
    return owner instanceof ModelNode model
        ? Optional.of(table(model).withSuffix(RejectsNode.SUFFIX).sql())
        : warehouse.sources().rejects((Source) owner.declared(), session());
  }

  private void uncounted(Runnable ledgerWork) {
    isRecording = true;
    try {
      ledgerWork.run();
    } finally {
      isRecording = false;
    }
  }

  private void observe(String statement) {
    sourceRelations.clear();
    if (!isRecording) {
      statements++;
      log.ifPresent(each -> each.add(statement));
    }
  }
}
