package dev.grainline.unit;

import static java.util.Objects.requireNonNull;

import dev.grainline.check.Quarantine;
import dev.grainline.config.Named;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.materialization.Catalog;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.project.Project;
import dev.grainline.project.UnitTest;
import dev.grainline.run.Bench;
import dev.grainline.run.Sifted;
import dev.grainline.run.internal.session.WideSums;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.sql.Value;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Sources and models as one unit test has them, in tables that go with its session. */
final class Sandbox implements Catalog {
  /** How far past its partitions the inputs of a model that follows chains are computed. */
  private static final Span CHAIN_REACH = Span.of(1, PartitionSize.WEEK);

  private static final String NO_REJECTS =
      "(SELECT '' AS file, 0 AS line, '' AS \"column\", '' AS value, '' AS reason, '' AS raw WHERE FALSE)";

  private final Project project;
  private final Session session;
  private final Function<Source, List<Column>> fileColumns;
  private final Map<Ref, String> relations = new HashMap<>();
  private final Map<Ref, String> rejects = new HashMap<>();
  private final Map<Ref, String> observations = new HashMap<>();
  private final Map<String, List<Column>> described = new HashMap<>();
  private final Set<Ref> wide = new HashSet<>();
  private final Context context;

  Sandbox(Project project, Session session, Function<Source, List<Column>> fileColumns) {
    this.project = project;
    this.session = session;
    this.fileColumns = fileColumns;
    this.context = Context.of(this, project::node, project.zone());
  }

  /** Builds a model on a test's rows, and gives the query of what the test compares. */
  Rows build(ModelNode model, UnitTest test) {
    LocalDateTime end = test.date().map(Interval::end).orElse(project.start().plusSeconds(1));
    test.given().forEach((ref, rows) -> give(project.node(ref), rows, end.minusSeconds(1)));
    List<Ref> computed = List.copyOf(test.computed(model.ref(), project.graph()));
    Map<Ref, LocalDateTime> horizons = horizons(computed, end);
    for (Ref ref : computed) {
      ModelNode next = (ModelNode) project.node(ref);
      try {
        compute(next, horizons.getOrDefault(ref, end));
      } catch (EngineException error) {
        if (!WideSums.isOverflow(error, dialect())) {
          throw error;
        }
        wide.add(ref);
        compute(next, horizons.getOrDefault(ref, end));
      }
    }
    String compared =
        model.timing().form() == Timing.Form.PARTITIONED
            ? context.cut(model, model.calendar().orElseThrow().partitionAt(end.minusSeconds(1)))
            : relation(model);
    return context.describe("SELECT * FROM " + compared + " AS result");
  }

  /** How far each model is built: to the date, and further where a reader's window needs it. */
  private Map<Ref, LocalDateTime> horizons(List<Ref> computed, LocalDateTime end) {
    Map<Ref, LocalDateTime> horizons = new HashMap<>();
    for (int i = computed.size() - 1; i >= 0; i--) {
      ModelNode reader = (ModelNode) project.node(computed.get(i));
      LocalDateTime own = horizons.getOrDefault(reader.ref(), end);
      LocalDateTime read =
          reader
              .calendar()
              .filter(unused -> !reader.isPartial())
              .map(c -> c.ceiling(own))
              .orElse(own);
      for (Edge edge : reader.edges()) {
        Span ahead = edge.isChained() ? CHAIN_REACH : edge.ahead();
        horizons.merge(edge.input(), ahead.after(read, project.zone()), Interval::later);
      }
    }
    return horizons;
  }

  private void give(Node node, List<List<Named<Value>>> rows, LocalDateTime date) {
    GivenRows given = GivenRows.of(node, knownColumns(node), rows, date, values());
    TableName table = session.scratch(given.columns());
    session.load(table, given.columns(), given.rows().iterator());
    relations.put(node.ref(), table.sql());
  }

  private WrittenValues values() {
    return new WrittenValues(session, project.zone());
  }

  private List<Column> knownColumns(Node node) {
    if (node.declared() instanceof Source source) {
      return fileColumns.apply(source);
    }
    try {
      return new Sandbox(project, session, fileColumns).columns(node);
    } catch (GrainlineException unknown) {
      // It reads columns that nothing declares, so it has those that the test gives.
      return List.of();
    }
  }

  private void compute(ModelNode model, LocalDateTime horizon) {
    Interval span = model.timing().span();
    List<Interval> chunks = new ArrayList<>();
    if (model.calendar().isEmpty()) {
      chunks.add(Interval.ALL);
    } else {
      Calendar calendar = model.calendar().get();
      Interval range = span.intersect(Interval.until(calendar.ceiling(horizon)));
      List<Interval> partitions = calendar.partitions(range);
      int most = model.recipe().mostPartitions(dialect());
      for (long first = 0; first < partitions.size(); first += most) {
        int last = (int) Math.min(first + most, partitions.size()) - 1;
        chunks.add(new Interval(partitions.get((int) first).start(), partitions.get(last).end()));
      }
      if (!partitions.isEmpty()) {
        observe(model, calendar, partitions.get(partitions.size() - 1));
      }
    }
    List<Column> columns = shape(model);
    String table = session.scratch(columns).sql();
    Context own = context.withSelf(table).readyThrough(model.isPartial() ? horizon : Interval.END);
    List<String> rejected = new ArrayList<>();
    for (Interval chunk : chunks) {
      String select = model.rows(own, chunk).select();
      if (model.quarantines()) {
        Sifted sifted =
            Sifted.of(model, own, columns, materialize(List.of(select), columns), chunk);
        select = sifted.kept();
        rejected.add(sifted.rejected());
      }
      session.execute("INSERT INTO " + table + "\n" + select);
    }
    if (!rejected.isEmpty()) {
      rejects.put(model.ref(), Sql.subquery(Sql.unionAll(rejected)));
    }
    relations.put(model.ref(), visible(model, table, columns));
  }

  /** An untimed input is seen once, in the last partition. */
  private void observe(ModelNode model, Calendar calendar, Interval partition) {
    model
        .observed()
        .ifPresent(
            input -> {
              Rows seen = context.describe(input.observable(context));
              List<String> items =
                  new ArrayList<>(seen.passed().stream().map(Column::sql).toList());
              items.add(context.time().ds(partition.start(), calendar.size()) + " AS ds");
              observations.put(model.ref(), Sql.subquery(Sql.select(items, seen.as("seen"))));
            });
  }

  private List<Column> shape(ModelNode model) {
    return model.rows(context, model.firstPartition()).columns();
  }

  private static String visible(Node node, String stored, List<Column> columns) {
    return node.timing().form() == Timing.Form.CURRENT
        ? Sql.subquery(Versions.current(stored, columns))
        : stored;
  }

  /** What is neither given nor computed has no rows. */
  private String empty(Node node) {
    List<Column> columns =
        node instanceof ModelNode model
            ? shape(model)
            : GivenRows.of(node, knownColumns(node), List.of(), project.start(), values())
                .columns();
    return visible(node, noRows(columns), columns);
  }

  @Override
  public Dialect dialect() {
    return project.dialect();
  }

  @Override
  public String relation(Node node) {
    if (node instanceof RejectsNode) {
      return node.ref().isSource() ? NO_REJECTS : rejects(project.node(node.ref()));
    }
    // Parents first, and with no recursion, since a chain of models may be of any length.
    Deque<Ref> open = new ArrayDeque<>(List.of(node.ref()));
    while (!relations.containsKey(node.ref())) {
      Optional<Ref> parent =
          project.graph().parents(open.getFirst()).stream()
              .filter(ref -> !relations.containsKey(ref))
              .findFirst();
      if (parent.isPresent()) {
        open.push(parent.get());
      } else {
        Ref ready = open.pop();
        relations.put(ready, empty(project.node(ready)));
      }
    }
    return requireNonNull(relations.get(node.ref()));
  }

  @Override
  public boolean hasWideSums(ModelNode model, Context unused) {
    return wide.contains(model.ref());
  }

  private String rejects(Node owner) {
    List<Column> columns = new ArrayList<>(columns(owner));
    columns.add(Quarantine.FAILED_TESTS);
    return rejects.getOrDefault(owner.ref(), noRows(columns));
  }

  @Override
  public String inZone(Node node, String rows) {
    return Bench.inZone(this, node, rows, zoned -> dialect().inZone(zoned, project.zone()));
  }

  @Override
  public Optional<String> quarantined(Node node) {
    return Optional.ofNullable(rejects.get(node.ref()))
        .map(rows -> Sql.select(columns(node).stream().map(Column::sql).toList(), rows + " AS r"))
        .map(Sql::subquery);
  }

  @Override
  public Optional<String> observations(Ref model) {
    return Optional.ofNullable(observations.get(model));
  }

  @Override
  public List<Column> describe(String select) {
    return described.computeIfAbsent(select, session::describe);
  }

  @Override
  public Optional<List<Row>> ask(String select) {
    return Optional.of(session.query(select));
  }

  @Override
  public String materialize(List<String> selects, List<Column> columns) {
    String table = session.scratch(columns).sql();
    selects.forEach(select -> session.execute("INSERT INTO " + table + "\n" + select));
    return table;
  }
}
