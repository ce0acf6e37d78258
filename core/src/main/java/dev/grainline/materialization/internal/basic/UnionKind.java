package dev.grainline.materialization.internal.basic;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.aggregate.Output;
import dev.grainline.check.Check;
import dev.grainline.check.Checks;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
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
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.columns.Unlisted;
import dev.grainline.materialization.internal.input.ColumnContract;
import dev.grainline.materialization.internal.input.DependencyRules;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.materialization.internal.input.StoredTypes;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows of several inputs in one schema, each marked with the name of its branch. */
public record UnionKind() implements Materialization {
  private static final Key<List<Named<Settings>>> BRANCHES =
      Key.of(
              "branches",
              Shapes.mapOf(UnionBranch.KEYS),
              "The inputs, by name. A column that a branch lacks is NULL in its rows.")
          .required();
  private static final Key<String> BRANCH_COLUMN =
      Key.of("branch_column", Shapes.TEXT, "The column that holds the name of each row's branch.")
          .orElse("branch");

  private static final Column PROPERTIES =
      new Column("properties", new SqlType.MapOf(SqlType.Simple.VARCHAR, SqlType.Simple.VARCHAR));
  private static final int MOST_DIGITS = 38;

  @Override
  public String name() {
    return "union";
  }

  @Override
  public String description() {
    return "The rows of several inputs in one schema, with the name of each row's branch and a map of its properties.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), BRANCHES, BRANCH_COLUMN).stream()
        .filter(key -> key.equals(Keys.TIME) || !ModelKeys.INPUT.contains(key))
        .toList();
  }

  @Override
  public Recipe prepare(Definition definition) {
    Model model = definition.model();
    if (model.get(BRANCHES).isEmpty()) {
      definition.error(
          BRANCHES, "the union has no branches", "add one, such as player: {from: source.players}");
    }
    List<UnionBranch> branches =
        model.get(BRANCHES).stream().map(branch -> UnionBranch.of(definition, branch)).toList();
    List<Input> inputs = branches.stream().map(UnionBranch::input).toList();
    Optional<String> time =
        branches.stream()
            .findFirst()
            .flatMap(UnionBranch::time)
            .filter(
                name ->
                    branches.stream()
                        .allMatch(
                            branch -> branch.time().filter(name::equalsIgnoreCase).isPresent()));
    // A table passes on its inputs' ds, which places its rows only if it means the same in all.
    boolean haveOneSize = inputs.stream().map(Input::size).distinct().count() == 1;
    Timing timing = definition.partitionedIfTimed(time, time.filter(unused -> haveOneSize), inputs);
    List<Check> checks = new ArrayList<>();
    for (UnionBranch branch : branches) {
      checks.addAll(
          Checks.ofPart(
              branch.declared().value().get(Checks.TESTS),
              branch.name(),
              Sql.quote(model.get(BRANCH_COLUMN)) + " = " + Sql.text(branch.name()),
              definition.compiler(),
              definition.diagnostics()));
    }
    return new Uniting(model, timing, inputs, branches, checks);
  }

  /** The type that can hold the values of two others: the wider, or else text. */
  private static Optional<SqlType> common(SqlType a, SqlType b) {
    if (a.holds(b) || b.holds(a)) {
      return Optional.of(a.holds(b) ? a : b);
    }
    if (a == SqlType.Simple.VARCHAR || b == SqlType.Simple.VARCHAR) {
      return Optional.of(SqlType.Simple.VARCHAR);
    }
    if (!a.isNumeric() || !b.isNumeric()) {
      return Optional.empty();
    }
    if (a == SqlType.Simple.DOUBLE || b == SqlType.Simple.DOUBLE) {
      return Optional.of(SqlType.Simple.DOUBLE);
    }
    SqlType.Decimal both = new SqlType.Decimal(MOST_DIGITS, Math.max(scale(a), scale(b)));
    return Optional.of(both.isUnbounded() ? SqlType.Decimal.UNBOUNDED : both);
  }

  /** The column of this name in all the branches that may have one. */
  private static TracedColumn united(String name, List<Flow> branches) {
    List<TracedColumn> parts =
        branches.stream().flatMap(branch -> branch.find(name).stream()).toList();
    Optional<SqlType> type = parts.get(0).type();
    for (TracedColumn part : parts) {
      type = type.flatMap(known -> part.type().flatMap(own -> common(known, own)));
    }
    return TracedColumn.of(name, parts).typed(type);
  }

  private static int scale(SqlType number) {
    return number instanceof SqlType.Decimal decimal ? decimal.scale() : 0;
  }

  private record Uniting(
      Model model,
      Timing timing,
      List<Input> inputs,
      List<UnionBranch> branches,
      List<Check> checks)
      implements ReshapingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      List<Flow> parts =
          branches.stream()
              .map(branch -> tracer.typed(branch.trace(tracer, timing, model.grain(), PROPERTIES)))
              .toList();
      Flow all =
          Flow.of(
              List.of(
                  TracedColumn.of(
                      new Column(model.get(BRANCH_COLUMN), SqlType.Simple.VARCHAR), List.of())));
      for (Flow part : parts) {
        all =
            new Flow(
                all.listing(part.columns()).columns(),
                Unlisted.either(all.unlisted(), part.unlisted()),
                Flow.union(all.shapedBy(), part.shapedBy()));
      }
      return all.with(
          Stream.concat(
                  all.columns().stream().limit(1),
                  all.names().stream().skip(1).map(name -> united(name, parts)))
              .sorted(
                  Comparator.comparing((TracedColumn column) -> column.isNamed(TimeSql.DS))
                      .thenComparing(column -> column.isNamed(PROPERTIES.name())))
              .toList());
    }

    @Override
    public Rows rows(Context context, Interval range) {
      List<Rows> parts = branches.stream().map(branch -> part(context, branch, range)).toList();
      List<Column> columns = columns(context.dialect(), parts);
      List<Rows> aligned = new ArrayList<>();
      for (Rows part : parts) {
        aligned.add(
            Rows.of(
                columns.stream()
                    .map(column -> new Output(column, valueOf(context.dialect(), part, column)))
                    .toList(),
                part.as("branch")));
      }
      return DependencyRules.together(context, aligned);
    }

    @Override
    public Profile profile(Definition definition) {
      return Reshaping.united(
          inputs.stream().map(input -> InputProfile.passed(definition, input, timing)).toList(),
          model.get(BRANCH_COLUMN),
          branches.stream().map(UnionBranch::name).toList(),
          model.name());
    }

    @Override
    public int mostPartitions(Dialect dialect) {
      long unbatched = inputs.stream().filter(input -> !input.isBatched()).count();
      return unbatched == 0
          ? Integer.MAX_VALUE
          : (int) Math.max(1, dialect.mostBranches() / unbatched);
    }

    /** A branch's own columns, in their declared types. */
    private Rows part(Context context, UnionBranch branch, Interval range) {
      Rows input = branch.rows(context, timing, range);
      Column label = new Column(model.get(BRANCH_COLUMN), SqlType.Simple.VARCHAR);
      List<Output> outputs =
          new ArrayList<>(
              List.of(
                  new Output(
                      label, context.dialect().cast(Sql.text(branch.name()), label.type()))));
      for (Column column : branch.shared(input, timing, model.grain())) {
        if (column.isNamed(label.name()) || column.isNamed(PROPERTIES.name())) {
          throw GrainlineException.failed(
              branch.declared().at(),
              "the branch "
                  + branch.name()
                  + " has a column \""
                  + column.name()
                  + "\", which the union fills itself",
              "rename it or leave it out with select");
        }
        if (!branch.leavesEmpty(column.name())) {
          outputs.add(Rows.same(column));
        }
      }
      outputs.add(new Output(PROPERTIES, branch.map(context.dialect(), input)));
      IncrementalKind.ds(timing).ifPresent(outputs::add);
      return ColumnContract.typed(model, context, Rows.of(outputs, input.as("branch")));
    }

    /** Every branch's columns, in the order in which they first appear; then properties and ds. */
    private List<Column> columns(Dialect dialect, List<Rows> parts) {
      List<Column> columns = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        for (Column column : parts.get(i).columns()) {
          Optional<Column> known = Column.find(columns, column.name());
          if (known.isPresent()) {
            columns.set(
                columns.indexOf(known.get()),
                known.get().type().equals(column.type())
                    ? StoredTypes.holding(dialect, known.get(), column)
                    : widen(known.get(), column.type(), branches.get(i)));
          } else {
            columns.add(column);
          }
        }
      }
      columns.sort(
          Comparator.comparing((Column column) -> column.isNamed(TimeSql.DS))
              .thenComparing(column -> column.isNamed(PROPERTIES.name())));
      return columns;
    }

    private static Column widen(Column known, SqlType type, UnionBranch branch) {
      return new Column(
          known.name(),
          common(known.type(), type)
              .orElseThrow(
                  () ->
                      GrainlineException.failed(
                          branch.declared().at(),
                          "\""
                              + known.name()
                              + "\" is of type "
                              + type
                              + " in the branch "
                              + branch.name()
                              + ", and "
                              + known.type()
                              + " in an earlier one",
                          "cast it under select, or declare its type under columns")));
    }

    private static String valueOf(Dialect dialect, Rows part, Column column) {
      Optional<Column> own = Column.find(part.columns(), column.name());
      if (own.isEmpty()) {
        return dialect.cast("NULL", column.stored());
      }
      if (own.get().type().equals(column.type())) {
        return column.sql();
      }
      return column.type() == SqlType.Simple.VARCHAR
          ? dialect.text(column.sql(), own.get().type())
          : dialect.cast(column.sql(), column.type());
    }
  }
}
