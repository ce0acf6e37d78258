package dev.grainline.additivity;

import dev.grainline.additivity.internal.Sight;
import dev.grainline.engine.TimeSql;
import dev.grainline.time.PartitionSize;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the relations that hand-written SQL reads are to it, over all of its partitions. */
final class Sights {
  private static final String PARTITION = ColumnSets.PARTITION;

  private Sights() {}

  static Profile profile(String name, Sight sight, Optional<PartitionSize> size, String model) {
    Profile rows = sight.profile().map(Hazard::softened);
    if (size.isEmpty()) {
      return rows;
    }
    Stay span = Stay.of(size);
    String time = ColumnSets.of(sight.time());
    Profile seen =
        switch (sight.window()) {
          case OWN ->
              rows.with(PARTITION, Quantity.PLAIN)
                  .mentioning(
                      column ->
                          column.equals(TimeSql.DS) ? List.of(column, PARTITION) : List.of(column));
          case LONGER ->
              rows.with(PARTITION, Quantity.PLAIN)
                  .given(
                      List.of(
                          Dependency.of(TimeSql.DS, PARTITION), Dependency.of(time, PARTITION)));
          case AS_OF -> asOf(rows, name, span, model);
          case LOOKBACK ->
              Repeating.inEachPartition(
                  rows,
                  PARTITION,
                  span,
                  "the lookback of "
                      + model
                      + " reads a row of "
                      + name
                      + " in several partitions");
          case WHOLE ->
              Repeating.inEachPartition(
                  rows,
                  PARTITION,
                  span,
                  "every partition of " + model + " reads " + name + " again");
        };
    return seen.alsoClaiming(List.of(new Claim(Claim.ANY, PARTITION, span)));
  }

  /** One moment of a history, which is another for each partition. */
  private static Profile asOf(Profile history, String name, Stay span, String model) {
    Set<String> moment = Set.of(TimeSql.DS, Condition.isTrue("is_current"));
    List<Dependency> known = List.of(new Dependency(Set.of(PARTITION), moment));
    Profile rows = history.given(known);
    Profile again =
        Repeating.inEachPartition(
            history.given(List.of(Dependency.fixing(moment))),
            PARTITION,
            span,
            "every partition of " + model + " reads " + name + " again");
    Map<String, Quantity> columns = new LinkedHashMap<>(again.columns);
    columns.replaceAll(
        (column, quantity) ->
            quantity.plus(
                rows.quantity(column)
                    .only(hazard -> hazard.isMistake() && !hazard.stops(Set.of(PARTITION)))
                    .map(hazard -> hazard.onlyUnless(List.of(Set.of(PARTITION))))
                    .hazards()));
    return again.withColumns(columns);
  }
}
