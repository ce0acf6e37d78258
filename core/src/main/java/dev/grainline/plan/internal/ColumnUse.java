package dev.grainline.plan.internal;

import dev.grainline.config.Named;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.internal.change.ColumnMap;
import dev.grainline.ledger.internal.change.ColumnSet;
import dev.grainline.ledger.internal.change.Reading;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.input.ColumnContract;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlText;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What a model, as the project has it, does with the columns that its inputs have. */
public final class ColumnUse {
  private final Project project;
  private final States states;
  private final ModelNode model;
  private final NodeColumns traced;

  private ColumnUse(
      Project project,
      States states,
      ModelNode model,
      Function<Node, Optional<List<Column>>> stored) {
    this.project = project;
    this.states = states;
    this.model = model;
    this.traced =
        project
            .columns()
            .over(node -> node.ref().equals(model.ref()) ? Optional.empty() : stored.apply(node))
            .inDetail(model.ref());
  }

  /** Over the inputs as the warehouse has them; nothing if it cannot tell of one. */
  public static Optional<ColumnUse> asStored(
      Project project,
      States states,
      ModelNode model,
      Function<Node, Optional<List<Column>>> stored) {
    return Edit.inputs(model).stream()
            .allMatch(edge -> stored.apply(project.node(edge.input())).isPresent())
        ? Optional.of(new ColumnUse(project, states, model, stored))
        : Optional.empty();
  }

  /** The same, with the project's word for the inputs that {@code stored} does not tell of. */
  static ColumnUse foreseen(
      Project project,
      States states,
      ModelNode model,
      Function<Node, Optional<List<Column>>> stored) {
    return new ColumnUse(project, states, model, stored);
  }

  /** The models that it reads. */
  static List<Ref> inputs(ModelNode model) {
    return Edit.inputs(model).stream()
        .map(Edge::input)
        .filter(input -> !input.isSource())
        .distinct()
        .toList();
  }

  /** A hash of the columns that the ledger has for each of them, by its identity. */
  static Map<String, String> inputShapes(ModelNode model, States states) {
    Map<String, String> shapes = new TreeMap<>();
    for (Ref input : inputs(model)) {
      String shape = states.get(input).published().map(Published::shape).orElse("");
      shapes.put(
          states.identity(input).name(), brief(shape.substring(0, shape.lastIndexOf(']') + 1)));
    }
    return shapes;
  }

  /** What the ledger keeps. Only a view is looked through, and needs each column's origins. */
  public ColumnMap map() {
    boolean isView = model.timing().form() == Timing.Form.VIEW;
    Map<String, Reading> readings = new TreeMap<>();
    for (Ref input : inputs(model)) {
      Reading reading = reading(input);
      if (!reading.always().isAll()) {
        readings.put(states.identity(input).name(), isView ? reading : reading.merged());
      }
    }
    Map<String, String> prints = new TreeMap<>();
    traced
        .output()
        .forEach(
            column -> column.fingerprint().ifPresent(each -> prints.put(key(column), brief(each))));
    Optional<String> rows =
        traced
            .rowsFingerprint()
            .filter(unused -> traced.isUnderstood() && traced.isComplete())
            .filter(unused -> prints.size() == traced.output().size());
    Map<String, String> shapes = inputShapes(model, states);
    if (rows.isPresent()) {
      return new ColumnMap(shapes, brief(rows.get()), prints, readings);
    }
    return isView || !traced.isComplete()
        ? new ColumnMap(shapes, "", Map.of(), readings)
        : new ColumnMap(
            shapes,
            brief(Definitions.exactTextOfRows(model, states::identity)),
            declaredPrints(),
            readings);
  }

  /** What it reads of one input. Any read may be cut by that input's time. */
  Reading reading(Ref input) {
    if (!traced.isUnderstood()) {
      return Reading.EVERYTHING;
    }
    List<String> times = new ArrayList<>(List.of(TimeSql.DS));
    project.node(input).timing().time().ifPresent(times::add);
    ColumnSet always = of(input, traced.uses()).union(ColumnSet.of(times));
    if (!traced.isComplete()) {
      return new Reading(always.union(of(input, traced.reads())), Map.of());
    }
    Map<String, ColumnSet> byColumn = new TreeMap<>();
    for (TracedColumn column : traced.output()) {
      ColumnSet from = of(input, column.from());
      if (!from.equals(ColumnSet.NONE)) {
        byColumn.merge(key(column), from, ColumnSet::union);
      }
    }
    return new Reading(always, byColumn);
  }

  /** Whether, with the columns that an input has now, it may read others than it did. */
  boolean readsOtherwise(Ref input, Reading before) {
    return traced.wholeInputs().contains(input) || !reading(input).merged().equals(before.merged());
  }

  /** Its columns' names, if all are known. */
  Optional<List<String>> names() {
    return Optional.of(traced.flow().names()).filter(unused -> traced.isComplete());
  }

  /**
   * Fingerprints from what is declared for each column. They are good enough to plan by; a run
   * compares the rows of whatever stores them.
   */
  private Map<String, String> declaredPrints() {
    Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    texts.putAll(Definitions.exactTextOfColumns(model, states::identity));
    for (Named<Template> expr : ColumnContract.expressions(model.declared(), model::template)) {
      for (String name : SqlText.names(expr.value().render(hole -> "NULL"))) {
        texts.merge(expr.name(), brief(texts.getOrDefault(name, "")), String::concat);
      }
    }
    Map<String, String> prints = new TreeMap<>();
    for (TracedColumn column : traced.output()) {
      // A measure's state is in a column of its name and a suffix.
      String owner = column.name().split("__", 2)[0];
      prints.put(
          key(column), brief(texts.getOrDefault(column.name(), texts.getOrDefault(owner, ""))));
    }
    return prints;
  }

  private static ColumnSet of(Ref input, Set<ColumnRef> columns) {
    List<ColumnRef> own = columns.stream().filter(each -> each.relation().equals(input)).toList();
    return own.stream().anyMatch(ColumnRef::isAny)
        ? ColumnSet.ALL
        : ColumnSet.of(own.stream().map(ColumnRef::name).toList());
  }

  private static String key(TracedColumn column) {
    return column.name().toLowerCase(Locale.ROOT);
  }

  private static String brief(String text) {
    return Definitions.hash(text).substring(0, 16);
  }
}
