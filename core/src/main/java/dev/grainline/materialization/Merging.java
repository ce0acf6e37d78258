package dev.grainline.materialization;

import static dev.grainline.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.grainline.additivity.Combination;
import dev.grainline.additivity.Pick;
import dev.grainline.additivity.SqlNames;
import dev.grainline.aggregate.Fold;
import dev.grainline.aggregate.Operand;
import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes the query that merges rows into groups, for a rollup and for {@code grainline query}. */
public final class Merging {
  private final Context context;
  private final Rows input;
  private final Supplier<Periods> periods;
  private final List<Column> keys = new ArrayList<>();
  private final List<String> grouped = new ArrayList<>();
  private final List<String> groupBy = new ArrayList<>();
  private final List<String> parts = new ArrayList<>();
  private final Map<String, List<Output>> outputs = new HashMap<>();
  private final Map<String, Combination.Recomputed> formulas = new HashMap<>();
  private boolean needsPeriods;

  /**
   * Starts a query.
   *
   * @param groups the columns of the result that identify a group, with their SQL over the input
   * @param periods is asked only for a measure that does not add across time
   */
  public Merging(Context context, Rows input, List<Output> groups, Supplier<Periods> periods) {
    this.context = context;
    this.input = input;
    this.periods = periods;
    Dialect dialect = context.dialect();
    for (Output group : groups) {
      SqlType type = group.column().type();
      keys.add(group.column());
      if (dialect.groupsBy(type)) {
        grouped.add(group.item());
        groupBy.add(Integer.toString(keys.size()));
      } else {
        grouped.add(new Output(group.column(), dialect.anyValue(group.sql(), type, "TRUE")).item());
        groupBy.add(dialect.comparable(group.sql(), type));
      }
      outputs.put(lower(group.column().name()), List.of(Rows.same(group.column())));
    }
  }

  /** Adds a column that merges the rows that meet a condition. */
  public void combine(Combination combination, String condition, Location at) {
    if (combination instanceof Combination.Recomputed formula) {
      formulas.put(lower(formula.name()), formula);
      return;
    }
    Combination.Merged merged = (Combination.Merged) combination;
    Dialect dialect = context.dialect();
    Fold fold = merged.aggregate().fold(operand(merged, at));
    String picked = merged.pick().map(pick -> periods.get().picks(pick)).orElse("TRUE");
    String counts = Sql.and(List.of(condition, picked));
    needsPeriods |= merged.pick().filter(pick -> pick != Pick.CLOSING).isPresent();
    List<String> stored = fold.stored(merged.column(), dialect);
    List<String> lifts = new ArrayList<>();
    for (int i = 0; i < stored.size(); i++) {
      Fold.Part part = fold.parts().get(i);
      String value =
          counts.equals("TRUE")
              ? stored.get(i)
              : "CASE WHEN " + counts + " THEN " + stored.get(i) + " END";
      lifts.add(part.monoid().merge(value, part.type(), dialect));
    }
    if (merged.pick().equals(Optional.of(Pick.AVG))) {
      String total = dialect.cast("coalesce(" + lifts.get(0) + ", 0)", SqlType.Simple.DOUBLE);
      String mean = part(merged.name(), "mean", total + " / max(" + Periods.STEPS + ")");
      outputs.put(
          lower(merged.name()),
          List.of(new Output(new Column(merged.name(), SqlType.Simple.DOUBLE), mean)));
    } else {
      add(merged.name(), fold, lifts);
    }
  }

  /** Adds a column whose parts these SQL aggregates give. */
  @Internal
  public void add(String name, Fold fold, List<String> lifts) {
    List<String> merged = new ArrayList<>();
    for (int i = 0; i < lifts.size(); i++) {
      merged.add(part(name, fold.parts().get(i).name(), lifts.get(i)));
    }
    outputs.put(lower(name), fold.valueAndState(name, merged, context.dialect()));
  }

  /** The values of these columns, in a row for each group; with no groups, in one row. */
  public String values(List<String> names) {
    return select(names.stream().map(name -> value(name) + " AS " + quote(name)).toList(), "");
  }

  /** These columns with their states, and no row where there was no input. */
  @Internal
  public String stored(List<String> names) {
    List<String> items = new ArrayList<>();
    for (String name : names) {
      List<Output> own = outputs.get(lower(name));
      if (own == null) {
        items.add(value(name) + " AS " + quote(name));
      } else {
        own.forEach(each -> items.add(keys.contains(each.column()) ? each.sql() : each.item()));
      }
    }
    return select(items, keys.isEmpty() ? "\nHAVING count(*) > 0" : "");
  }

  private String select(List<String> items, String having) {
    String from = needsPeriods ? periods.get().joined("__input") : "__input";
    return new With()
        .step("__input", input.select())
        .step(
            "__groups",
            Sql.select(Stream.concat(grouped.stream(), parts.stream()).toList(), from)
                + (groupBy.isEmpty() ? "" : "\nGROUP BY " + String.join(", ", groupBy))
                + having)
        .then(Sql.select(items, "__groups"));
  }

  private String part(String column, String name, String aggregate) {
    String alias = quote("__" + column + "_" + name);
    parts.add(aggregate + " AS " + alias);
    return alias;
  }

  /** A column's SQL over the groups. In a formula, each operand is replaced by its own. */
  private String value(String name) {
    Combination.Recomputed formula = formulas.get(lower(name));
    if (formula == null) {
      return requireNonNull(outputs.get(lower(name))).get(0).sql();
    }
    return SqlNames.replace(
        context.expression(formula.formula()),
        written ->
            Optional.ofNullable(formula.operands().get(written))
                .map(each -> Sql.group(value(each))));
  }

  /** What the measure was first an aggregate of, as far as its stored type tells. */
  private Operand operand(Combination.Merged merged, Location at) {
    String kind = merged.aggregate().name();
    boolean hasState = List.of("avg", "count_distinct", "first", "last").contains(kind);
    SqlType type = input.require(merged.column() + (hasState ? Fold.STATE : ""), at).stored();
    Optional<Column> time = Optional.empty();
    if (hasState && type instanceof SqlType.RowOf state) {
      time = Optional.of(state.fields().get(0));
      type = state.fields().get(kind.equals("avg") ? 0 : state.fields().size() - 1).type();
    } else if ((hasState || kind.equals("set")) && type instanceof SqlType.ArrayOf set) {
      type = set.element();
    } else if (merged.aggregate().isOrdered()) {
      throw GrainlineException.failed(
          at,
          "the state of " + quote(merged.column()) + " has the type " + type + ", which is no row",
          "pass " + merged.column() + Fold.STATE + " on as it is");
    }
    Column value = new Column(merged.column(), context.dialect().nearest(type), type);
    return new Operand(
        merged.name(),
        context.dialect(),
        merged.settings(),
        List.of(List.of("sum", "avg").contains(kind) ? context.summable(value) : value),
        List.of(merged.column()),
        "TRUE",
        time,
        false);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
