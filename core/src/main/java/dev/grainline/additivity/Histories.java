package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.aggregate.Fold;
import dev.grainline.engine.TimeSql;
import dev.grainline.template.Template;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What the kinds that carry rows from one partition to the next do to a profile. */
final class Histories {
  private Histories() {}

  /**
   * The latest row of each entity.
   *
   * @param isFull whether those all come from one extract
   */
  static Profile carried(Profile input, List<String> grain, boolean isFull, boolean keepsClaims) {
    Set<String> key = ColumnSets.minus(ColumnSets.of(grain), ColumnSets.DS);
    Profile rows = input.knowing(key);
    rows =
        isFull
            ? rows.given(List.of(Dependency.fixing(ColumnSets.DS)))
                .map(hazard -> hazard.isOfTime() ? hazard.doubted() : hazard)
            : rows.map(
                hazard -> hazard.isOfTime() ? Merger.identified(hazard, key).doubted() : hazard);
    rows = rows.mentioning(Renaming.dropping(TimeSql.DS)).withKeys(List.of());
    return (grain.isEmpty() ? rows : rows.uniqueBy(key))
        .claiming(
            rows.claims.stream()
                .filter(claim -> keepsClaims && claim.stay() == Stay.ALWAYS)
                .filter(
                    claim ->
                        !claim.dimension().equals(Claim.ANY)
                            && !ColumnSets.isMark(claim.dimension()))
                .toList());
  }

  /**
   * Each partition states the row of each entity anew.
   *
   * @param flows the columns that are of their own partition alone
   * @param states the columns that say {@code new} in one row of each entity
   */
  static Profile restated(
      Profile input, String why, List<String> grain, List<String> flows, List<String> states) {
    Set<String> owner = ColumnSets.of(grain);
    Hazard level =
        Hazard.acrossTime(
                new Hazard.Level(why, Optional.of(Pick.CLOSING), false), Verdict.WRONG, owner)
            .orUnless(
                ColumnSets.of(states).stream()
                    .map(name -> Set.of(Condition.isEqual(name, "new")))
                    .toList());
    Profile restated = input.each(quantity -> quantity.plus(level)).withKeys(List.of());
    for (String flow : ColumnSets.of(flows)) {
      restated = restated.with(flow, input.quantity(flow));
    }
    return restated;
  }

  /**
   * A row for each version of each entity.
   *
   * @param fed the input, whose levels are certain not to add across versions
   * @param moments the sets of columns and facts that, with the grain, pick out one version
   */
  static Profile versioned(
      Profile fed, Profile latest, String model, List<String> grain, List<Set<String>> moments) {
    Set<String> owner = ColumnSets.of(grain);
    Hazard version =
        new Hazard(new Hazard.Version(model), Verdict.WRONG_UNLESS_FILTERED, owner, moments);
    Map<String, Quantity> columns = new LinkedHashMap<>(latest.columns);
    columns.replaceAll(
        (name, quantity) ->
            quantity.plus(
                fed.quantity(name).hazards().stream()
                        .anyMatch(each -> each.isOfTime() && each.isMistake())
                    ? version
                    : version.doubted()));
    moments.forEach(
        moment -> moment.forEach(name -> columns.put(ColumnSets.subject(name), Quantity.PLAIN)));
    return new Profile(
        columns,
        latest.other.plus(version.doubted()),
        latest.rows,
        latest.claims,
        moments.stream().map(moment -> ColumnSets.plus(owner, moment)).toList(),
        latest.isOpen);
  }

  /** With a column {@code NAME + suffix} that holds an earlier value of each known column. */
  static Profile echoing(Profile input, List<String> grain, String suffix) {
    Map<String, Quantity> columns = new LinkedHashMap<>(input.columns);
    input.columns.forEach(
        (name, quantity) -> {
          if (!ColumnSets.of(grain).contains(name)
              && (quantity.isMeasure() || !quantity.hazards().isEmpty())
              && !name.endsWith(Fold.STATE)) {
            Quantity earlier = quantity.derived().map(Hazard::doubted).as(Quantity.Simple.VALUE);
            columns.putIfAbsent(name + suffix, earlier.with(earlier.traits().inferred(true)));
          }
        });
    return input.withColumns(columns);
  }

  /** An array with an element for each input row of a group, which has its {@code ds} and these. */
  static Quantity listed(Profile input, Set<String> grain, Map<String, Template> values) {
    Profile rows = input;
    Scope scope = RowScope.of(input);
    Map<String, String> oldNames =
        new LinkedHashMap<>(Map.of(ColumnSets.SLOT + TimeSql.DS, TimeSql.DS));
    Projection projection = new Projection(rows, scope);
    values.forEach(
        (name, sql) ->
            oldNames.putIfAbsent(
                ColumnSets.SLOT + name,
                projection.column(RowScope.read(sql), ColumnSets.numbered(name, 0), Sums.UNHEARD)));
    Set<String> names = Set.copyOf(oldNames.keySet());
    grain.forEach(name -> oldNames.put(name, name));
    rows = projection.rows().selecting(oldNames);
    Map<String, Quantity> fields = new LinkedHashMap<>();
    for (String name : new TreeSet<>(names)) {
      fields.put(
          name.substring(ColumnSets.SLOT.length()),
          rows.quantity(name).derived().map(hazard -> hazard.unpicked().softened()));
    }
    return Quantity.PLAIN.holding(fields);
  }
}
