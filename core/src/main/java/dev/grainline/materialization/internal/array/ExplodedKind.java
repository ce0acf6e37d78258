package dev.grainline.materialization.internal.array;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.GrainlineException;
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
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.columns.Unlisted;
import dev.grainline.materialization.internal.input.ColumnContract;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One row for each element of an array, or entry of a map. */
public record ExplodedKind() implements Materialization {
  private static final Key<String> EXPLODE =
      Key.of("explode", Shapes.TEXT, "The array or map to take apart. The column is dropped.")
          .required();
  private static final Key<String> AS =
      Key.of(
          "as",
          Shapes.TEXT,
          "The column for an element that is not a row. Default: the name of the exploded column.");
  private static final Key<String> POSITION =
      Key.of(
          "position",
          Shapes.TEXT,
          "Adds a column of this name with the element's position, from 1.");
  private static final Key<Boolean> KEEP_EMPTY =
      Key.of(
              "keep_empty",
              Shapes.BOOLEAN,
              "Keeps a parent with an empty or NULL array, as one row of NULLs.")
          .orElse(false);

  @Override
  public String name() {
    return "exploded";
  }

  @Override
  public String description() {
    return "One row for each element of an array, or entry of a map.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), EXPLODE, AS, POSITION, KEEP_EMPTY);
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input input = Input.of(definition);
    Timing timing = definition.partitionedIfTimed(input.time(), input.time(), List.of(input));
    return new Exploding(definition.model(), timing, List.of(input));
  }

  private record Exploding(Model model, Timing timing, List<Input> inputs)
      implements ReshapingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      Flow input = inputs.get(0).trace(tracer, timing);
      List<TracedColumn> whole =
          List.of(tracer.require(input, model.get(EXPLODE), model.at(EXPLODE)));
      TracedColumn collection = whole.get(0);
      tracer.use(whole);
      Flow rows = input.passed(timing).keeping(column -> !column.isNamed(collection.name()));
      Optional<SqlType> type =
          collection
              .type()
              .filter(each -> each instanceof SqlType.ArrayOf || each instanceof SqlType.MapOf);
      boolean hasDs = timing.calendar().isPresent() || rows.listed(TimeSql.DS).isPresent();
      // If the parent may have a ds that is not listed, the name of the element's is not known.
      boolean isUndecided =
          !hasDs
              && rows.find(TimeSql.DS).isPresent()
              && type.filter(Exploding::hasDsField).isPresent();
      if (type.isPresent() && !isUndecided) {
        rows =
            rows.plus(
                elementColumns(tracer.dialect(), new Column(collection.name(), type.get())).stream()
                    .map(
                        element ->
                            TracedColumn.of(
                                beside(element, collection.name(), hasDs).column(), whole))
                    .toList());
      } else {
        // Its type decides what the elements' columns are called.
        rows =
            rows.plus(model.find(AS).map(name -> TracedColumn.of(name, whole)).stream().toList())
                .opened(Unlisted.from(collection.from()));
      }
      return rows.plus(
              model
                  .find(POSITION)
                  .map(name -> TracedColumn.of(new Column(name, SqlType.Simple.INT), whole))
                  .stream()
                  .toList())
          .endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Rows input = inputs.get(0).rows(context, timing, range);
      Column collection = input.require(model.get(EXPLODE), model.at(EXPLODE));
      List<Output> outputs = new ArrayList<>();
      (timing.calendar().isPresent() ? input.passed() : input.visible())
          .stream()
              .filter(column -> !column.equals(collection))
              .forEach(column -> outputs.add(Rows.same(column)));
      boolean hasDs =
          timing.calendar().isPresent()
              || outputs.stream().anyMatch(output -> output.column().isNamed(TimeSql.DS));
      elementColumns(context.dialect(), collection)
          .forEach(element -> outputs.add(beside(element, collection.name(), hasDs)));
      model
          .find(POSITION)
          .ifPresent(
              name -> outputs.add(new Output(new Column(name, SqlType.Simple.INT), "__position")));
      IncrementalKind.ds(timing).ifPresent(outputs::add);
      List<Column> kept =
          input.columns().stream().filter(column -> !column.equals(collection)).toList();
      String elements =
          context.dialect().explode(input.as("input"), kept, collection, model.get(KEEP_EMPTY));
      return Rows.of(outputs, Sql.subquery(elements) + " AS elements");
    }

    @Override
    public Profile profile(Definition definition) {
      List<String> computed =
          ColumnContract.expressions(model, definition::template).stream()
              .map(Named::name)
              .toList();
      return Reshaping.exploded(
          InputProfile.passed(definition, inputs.get(0), timing),
          model.name(),
          model.get(EXPLODE),
          model.find(AS),
          model.find(POSITION),
          model.grain().stream()
              .filter(name -> computed.stream().noneMatch(name::equalsIgnoreCase))
              .toList());
    }

    /** A parent that is kept with no element has NULL for the element's part of the grain. */
    @Override
    public boolean grainMayHoldNull() {
      return model.get(KEEP_EMPTY);
    }

    /** An element's own {@code ds}, as in a history, gives way to the model's. */
    private static Output beside(Output element, String collection, boolean hasDs) {
      return hasDs && element.column().isNamed(TimeSql.DS)
          ? new Output(element.column().named(collection + "_" + TimeSql.DS), element.sql())
          : element;
    }

    private static boolean hasDsField(SqlType type) {
      return type instanceof SqlType.ArrayOf array
          && array.element() instanceof SqlType.RowOf row
          && Column.find(row.fields(), TimeSql.DS).isPresent();
    }

    private List<Output> elementColumns(Dialect dialect, Column collection) {
      List<Column> fields;
      // An array of one length is known only to the engine, and is taken apart as any other.
      SqlType type =
          collection.stored() instanceof SqlType.Native
              ? dialect.widest(collection.stored())
              : collection.stored();
      if (type instanceof SqlType.MapOf map) {
        fields = List.of(new Column("key", map.key()), new Column("value", map.value()));
      } else if (!(type instanceof SqlType.ArrayOf array)) {
        throw GrainlineException.failed(
            model.at(EXPLODE),
            "\""
                + collection.name()
                + "\" is of type "
                + collection.type()
                + ", which has no elements",
            "explode an array or a map; declare the column as one where it is read");
      } else if (array.element() instanceof SqlType.RowOf row && model.find(AS).isEmpty()) {
        fields = row.fields();
      } else {
        return List.of(
            new Output(
                new Column(model.find(AS).orElse(collection.name()), array.element()),
                "__element"));
      }
      return fields.stream()
          .map(field -> new Output(field, dialect.field("__element", field.name())))
          .toList();
    }
  }
}
