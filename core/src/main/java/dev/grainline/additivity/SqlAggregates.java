package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.additivity.Quantity.Simple;
import dev.grainline.sql.internal.bind.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the aggregates of SQL make of their operands. */
final class SqlAggregates {
  private static final Set<String> SUMS =
      Set.of("sum fsum kahan_sum sumkahan sum_no_overflow try_sum".split(" "));
  private static final Set<String> COUNTS = Set.of("count count_star count_if countif".split(" "));
  private static final Set<String> ESTIMATES = Set.of("approx_count_distinct", "approx_distinct");
  private static final Set<String> AVERAGES = Set.of("avg mean favg wavg weighted_avg".split(" "));
  private static final Set<String> LISTS = Set.of("list array_agg collect_list".split(" "));
  private static final Set<String> CHOICES =
      Set.of(
          "min max first last any_value arbitrary arg_max arg_min argmax argmin max_by min_by mode"
              .split(" "));

  /** Of what is made of the distinct values of a group, which another group may have too. */
  static final Hazard OF_DISTINCT =
      Hazard.always(
          new Hazard.Untraced(
              "it is made of the distinct values of a group, which other groups may have too",
              "count them in a rollup with {agg: count_distinct, store: set}, and merge that with combine"),
          Verdict.UNPROVED);

  private SqlAggregates() {}

  /** Whether it counts each of its rows. */
  static boolean adds(Scalar.Aggregate call) {
    return SUMS.contains(call.name()) || (COUNTS.contains(call.name()) && !call.isDistinct());
  }

  static boolean averages(Scalar.Aggregate call) {
    return AVERAGES.contains(call.name());
  }

  /** What it takes from each row that its filter lets through. */
  static Quantity operand(Scalar.Aggregate call, Arithmetic arithmetic, Scope scope, Profile rows) {
    List<Scalar> conditions = new ArrayList<>(Stream.ofNullable(call.filter()).toList());
    boolean isCount = COUNTS.contains(call.name()) || call.arguments().isEmpty();
    if (call.name().endsWith("if")) {
      conditions.addAll(call.arguments());
    }
    Quantity of = isCount ? rows.rows : arithmetic.of(call.arguments().get(0));
    if (call.name().equals("count") && !call.isDistinct()) {
      for (Scalar argument : call.arguments()) {
        of =
            of.plus(
                scope
                    .column(argument)
                    .map(rows::quantity)
                    .orElse(Quantity.PLAIN)
                    .only(hazard -> hazard.reason() instanceof Hazard.Copy copy && copy.isCounted())
                    .hazards());
      }
    }
    for (Scalar condition : conditions) {
      of = new Condition(condition, scope, rows).narrow(of);
    }
    return of;
  }

  static Quantity result(
      Scalar.Aggregate call, Quantity of, Merger merger, Scope scope, Profile rows) {
    String name = call.name();
    if (adds(call)) {
      Quantity sum = merger.added(of).map(Hazard::filtered);
      return call.isDistinct() ? sum.plus(OF_DISTINCT) : sum;
    } else if (COUNTS.contains(name) || ESTIMATES.contains(name)) {
      Optional<String> entity = call.arguments().stream().findFirst().flatMap(scope::column);
      Set<String> fixed =
          call.filter() == null ? Set.of() : new Condition(call.filter(), scope, rows).fixed();
      Quantity.Distinct count =
          new Quantity.Distinct(
              ColumnSets.shown(entity.orElse("value")),
              "a rollup in place of " + merger.target().name(),
              Optional.empty(),
              rows.claims,
              false);
      return merger.counted(count, entity.orElse(""), fixed, Verdict.UNPROVED);
    } else if (averages(call)) {
      // The average of copies may be meant to take one of them.
      return merger
          .averaged(of, of.hazards().isEmpty() ? Verdict.WRONG_UNLESS_FILTERED : Verdict.UNPROVED)
          .as(Simple.TOTAL);
    } else if (CHOICES.contains(name)) {
      return merger.chosen(of).as(Simple.VALUE);
    }
    Quantity gathered =
        of.flattened()
            .map(hazard -> hazard.gathered(merger.kept()).doubted())
            .derived()
            .as(Simple.VALUE);
    return LISTS.contains(name)
        ? gathered.as(call.isDistinct() ? Simple.SET : Simple.LIST)
        : gathered.plus(
            Hazard.always(new Hazard.Intensive("the " + name + " of a group"), Verdict.UNPROVED));
  }
}
