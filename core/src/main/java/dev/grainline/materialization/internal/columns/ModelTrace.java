package dev.grainline.materialization.internal.columns;

import dev.grainline.check.Check;
import dev.grainline.check.Checks;
import dev.grainline.check.Severity;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.input.ColumnContract;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Has a model's kind say what its columns are, and adds what every kind may declare. */
public final class ModelTrace {
  private final ModelNode node;
  private final Model model;
  private final Tracer tracer;

  private ModelTrace(ModelNode node, Tracer tracer) {
    this.node = node;
    this.model = node.declared();
    this.tracer = tracer;
  }

  /**
   * Traces a model.
   *
   * @param isDetailed whether to keep its bound SQL, and work out fingerprints
   */
  public static NodeColumns of(ModelNode node, Surroundings surroundings, boolean isDetailed) {
    return new ModelTrace(node, new Tracer(node, surroundings, isDetailed)).trace();
  }

  /** The columns of a model's hand-written SQL, before its kind makes anything of them. */
  public static Flow query(ModelNode node, Template sql, Surroundings surroundings) {
    return new Tracer(node, surroundings, false).query(sql);
  }

  private NodeColumns trace() {
    Flow rows = tracer.typed(declared(node.recipe().trace(tracer), false));
    for (Named<Template> expr : ColumnContract.expressions(model, node::template)) {
      rows = tracer.typed(computing(rows, expr));
    }
    rows = tracer.typed(declared(rows, true));
    useWhatDeletes(rows);
    if (node.timing().form() == Timing.Form.CURRENT) {
      rows = rows.keeping(column -> !column.isAmong(Versions.VALIDITY));
    }

    boolean isUnderstood = tracer.isUnderstood && tracer.problems.isEmpty();
    if (!isUnderstood) {
      tracer.useAll(tracer.giveUp());
    }
    Flow stored = rows;
    Optional<String> rowsPrint =
        tracer.onlyPassesRows && !tracer.hasUnknownFacts ? rowsFingerprint() : Optional.empty();
    List<TracedColumn> output =
        rows.columns().stream()
            .map(
                column ->
                    new TracedColumn(
                        column.name(),
                        column.type(),
                        throughOwnPast(column.from(), stored),
                        column.copyOf().filter(copied -> !copied.relation().equals(node.ref())),
                        rowsPrint.flatMap(
                            print -> tracer.fingerprint(print, List.of(column.named(""))))))
            .toList();
    return new NodeColumns(
        isUnderstood,
        new Flow(
            output,
            rows.unlisted()
                .map(
                    others ->
                        new Unlisted(
                            others.namesakes(),
                            throughOwnPast(others.fixed(), stored),
                            others.isOnlyDs())),
            rows.shapedBy()),
        throughOwnPast(tracer.uses, rows),
        Flow.union(tracer.wholeInputs, rows.shapedBy()),
        rowsPrint,
        tracer.query,
        List.copyOf(tracer.problems));
  }

  /** Lists the columns that have a type, which must exist once the {@code expr} columns do. */
  private Flow declared(Flow rows, boolean isFinal) {
    List<TracedColumn> typed = new ArrayList<>();
    for (Named<Settings> column : model.columns()) {
      if (column.value().has(Keys.TYPE) && !column.value().has(ModelKeys.EXPR)) {
        rows.find(column.name()).ifPresent(typed::add);
        if (isFinal) {
          tracer.require(rows, column.name(), column.at());
        }
      }
    }
    return rows.listing(typed);
  }

  private Flow computing(Flow rows, Named<Template> expr) {
    TracedColumn value = tracer.value(rows, "computed", expr.name(), expr.value());
    if (rows.listed(expr.name()).isPresent()) {
      tracer.error(
          expr.at(),
          "\"" + expr.name() + "\" has an expr, but the model already has a column of that name",
          "name it differently, or compute it under select");
      return rows;
    }
    List<TracedColumn> columns = new ArrayList<>(rows.columns());
    boolean endsInDs = !columns.isEmpty() && columns.get(columns.size() - 1).isNamed(TimeSql.DS);
    columns.add(columns.size() - (endsInDs ? 1 : 0), value);
    return rows.with(columns);
  }

  /** Rows are left out if their entity is erased, or if they fail a test that quarantines. */
  private void useWhatDeletes(Flow rows) {
    Map<String, String> entities = EntityKeys.declared(model);
    tracer.use(rows, List.copyOf(entities.keySet()));
    tracer.fact("entities " + entities);
    List<Check> quarantining =
        node.checks().stream().filter(check -> check.severity() == Severity.QUARANTINE).toList();
    quarantining.forEach(check -> TestTrace.use(tracer, rows, check));
    tracer.fact(Checks.fingerprint(quarantining));
  }

  private Optional<String> rowsFingerprint() {
    Timing timing = node.timing();
    tracer.fact(node.kindName() + " " + timing + " batch " + model.get(ModelKeys.BATCH));
    node.edges().stream()
        .filter(edge -> edge.mode() != Edge.Mode.TESTED)
        .forEach(edge -> tracer.fact(edge.toString()));
    return tracer.fingerprint(String.join("\n", tracer.facts), List.of());
  }

  /** Replaces each column of the model's previous partition by what that column comes from. */
  private Set<ColumnRef> throughOwnPast(Set<ColumnRef> from, Flow rows) {
    if (from.stream().noneMatch(column -> column.relation().equals(node.ref()))) {
      return from;
    }
    Set<ColumnRef> found = new LinkedHashSet<>();
    Deque<ColumnRef> open = new ArrayDeque<>(from);
    while (!open.isEmpty()) {
      ColumnRef next = open.remove();
      if (found.add(next) && next.relation().equals(node.ref())) {
        open.addAll(
            next.isAny()
                ? rows.from()
                : rows.find(next.name()).map(TracedColumn::from).orElse(Set.of()));
      }
    }
    found.removeIf(column -> column.relation().equals(node.ref()));
    return found;
  }
}
