package dev.grainline.materialization.internal.array;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.aggregating.Grouping;
import dev.grainline.materialization.internal.aggregating.JsonKeys;
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One row for each grain, with its input rows as an array: the inverse of {@link ExplodedKind}. */
public record NestedKind() implements Materialization {
  private static final Key<String> AS =
      Key.of("as", Shapes.TEXT, "The name of the array.").required();
  private static final Key<List<String>> COLUMNS =
      Key.of("columns", Shapes.NAMES, "The columns that become the fields of each element.")
          .orElse(List.of());
  private static final Key<String> OF =
      Key.of(
          "of",
          Shapes.TEXT,
          "In place of columns: the one column whose plain values are the elements.");
  private static final Key<List<String>> ORDER_BY =
      Key.of(
              "order_by",
              Shapes.NAMES,
              "The order of the elements; a name may be followed by desc. These columns are not passed on. Default: time, then the elements' values.")
          .orElse(List.of());
  private static final Key<Settings> NEST =
      Key.of(
              "nest",
              Section.of("nest", AS, COLUMNS, OF, ORDER_BY),
              "The array to gather. Every other column must be constant within the grain.")
          .required();

  @Override
  public String name() {
    return "nested";
  }

  @Override
  public String description() {
    return "One row for each grain, with its input rows gathered into an array.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), NEST);
  }

  @Override
  public Recipe prepare(Definition definition) {
    Model model = definition.model();
    Settings nest = model.get(NEST);
    if (nest.get(COLUMNS).isEmpty() != nest.has(OF)) {
      definition.error(
          NEST,
          "nest needs either columns or of",
          "write columns: [A, B] for an array of rows, or of: A for an array of values");
    }
    Input input = Input.of(definition);
    Optional<String> time = input.time().filter(name -> !isGathered(model, name));
    return new Nesting(
        model, definition.partitionedIfTimed(time, time, List.of(input)), List.of(input));
  }

  /** Whether the column belongs to the elements, and so not to the row that holds them. */
  private static boolean isGathered(Model model, String column) {
    Settings nest = model.get(NEST);
    return model.grain().stream().noneMatch(column::equalsIgnoreCase)
        && Stream.of(
                nest.get(COLUMNS),
                nest.find(OF).stream().toList(),
                Grouping.ordering(nest.get(ORDER_BY)))
            .flatMap(List::stream)
            .anyMatch(column::equalsIgnoreCase);
  }

  private record Nesting(Model model, Timing timing, List<Input> inputs)
      implements ReshapingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      Flow input = inputs.get(0).trace(tracer, timing);
      List<TracedColumn> keys = tracer.keys(model, input);
      Settings nest = model.get(NEST);
      tracer.order(input, nest.get(ORDER_BY), nest.at(ORDER_BY));
      List<TracedColumn> fields =
          nest.has(OF)
              ? List.of(tracer.require(input, nest.get(OF), nest.at(OF)))
              : tracer.require(input, nest.get(COLUMNS), nest.at(COLUMNS)).stream()
                  .distinct()
                  .toList();
      List<Column> typed =
          fields.stream()
              .flatMap(field -> field.type().map(type -> new Column(field.name(), type)).stream())
              .toList();
      Optional<SqlType> type =
          typed.size() < fields.size()
              ? Optional.empty()
              : Optional.of(
                  new SqlType.ArrayOf(
                      nest.has(OF) ? typed.get(0).type() : new SqlType.RowOf(typed)));
      return input
          .listing(keys)
          .passed(timing)
          .keeping(column -> keys.contains(column) || !isDropped(column.name()))
          .plus(List.of(TracedColumn.of(nest.get(AS), fields).typed(type)))
          .endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Dialect dialect = context.dialect();
      Rows input = inputs.get(0).rows(context, timing, range);
      List<Column> keys = Grouping.keys(model, timing, input);
      StoredJson json = new StoredJson(context, model, inputs);
      List<Output> outputs = new ArrayList<>();
      List<String> conditions = new ArrayList<>(List.of("count(*) > 0"));
      for (Column column : Grouping.passed(timing, input)) {
        if (keys.contains(column)) {
          outputs.add(new Output(column, keyOfGroup(dialect, column)));
        } else if (!isDropped(column.name())) {
          outputs.add(
              new Output(column, dialect.anyValue("input." + column.sql(), column.type(), "TRUE")));
          conditions.add(requireConstant(dialect, json.compared(column), keys));
        }
      }
      outputs.add(array(dialect, input));
      IncrementalKind.ds(timing).ifPresent(outputs::add);
      Rows grouped =
          new JsonKeys(json, keys)
              .within(input, Grouping.partition(timing).stream().map(Column::sql).toList());
      Rows rows = Rows.of(outputs, grouped.as("input"));
      return new Rows(
          rows.select()
              + Grouping.groupBy(dialect, Grouping.concat(keys, Grouping.partition(timing)))
              + "\nHAVING "
              + String.join("\n  AND ", conditions),
          rows.columns());
    }

    @Override
    public Profile profile(Definition definition) {
      Settings nest = model.get(NEST);
      return Reshaping.nested(
          InputProfile.passed(definition, inputs.get(0), timing),
          nest.get(AS),
          nest.get(COLUMNS),
          nest.find(OF));
    }

    /** The input's ds goes where its time goes. */
    private boolean isDropped(String column) {
      return isGathered(model, column)
          || (column.equalsIgnoreCase(TimeSql.DS) && !timing.isTimed());
    }

    private Output array(Dialect dialect, Rows input) {
      Settings nest = model.get(NEST);
      List<Column> fields =
          nest.find(OF)
              .map(name -> List.of(input.require(name, nest.at(OF))))
              .orElseGet(
                  () ->
                      input.require(nest.get(COLUMNS), nest.at(COLUMNS)).stream()
                          .distinct()
                          .toList());
      List<String> orderBy = nest.get(ORDER_BY);
      List<Column> ties =
          orderBy.isEmpty()
              ? Grouping.concat(inputs.get(0).timeColumn(input).stream().toList(), fields)
              : fields;
      String order = Grouping.order(dialect, input, orderBy, nest.at(ORDER_BY), ties, false);
      List<Column> stored = fields.stream().map(Column::asStored).toList();
      SqlType type = nest.has(OF) ? stored.get(0).type() : new SqlType.RowOf(stored);
      String element =
          nest.has(OF)
              ? fields.get(0).sql()
              : dialect.row(stored, fields.stream().map(Column::sql).toList());
      return new Output(
          new Column(nest.get(AS), new SqlType.ArrayOf(type)),
          dialect.collect(element, type, order, "TRUE"));
    }

    private static String requireConstant(Dialect dialect, Column column, List<Column> keys) {
      String value = "input." + column.sql();
      List<String> message =
          new ArrayList<>(
              List.of(Sql.text("\"" + column.name() + "\" is not constant within the grain")));
      for (Column key : keys) {
        message.add(Sql.text(", " + key.name() + " = "));
        message.add("coalesce(" + dialect.text(keyOfGroup(dialect, key), key.type()) + ", 'NULL')");
      }
      message.add(Sql.text(": list it under nest, or add it to the grain"));
      return dialect.require(
          "count(%1$s) = 0 OR (count(%1$s) = count(*) AND %2$s)"
              .formatted(value, dialect.areAlike(value, column.type())),
          String.join(" || ", message));
    }

    private static String keyOfGroup(Dialect dialect, Column key) {
      return dialect.groupsBy(key.type())
          ? key.sql()
          : dialect.anyValue("input." + key.sql(), key.type(), "TRUE");
    }
  }
}
