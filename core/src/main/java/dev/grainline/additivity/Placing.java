package dev.grainline.additivity;

import dev.grainline.additivity.internal.Placement;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What becomes of a profile when {@code ds} comes to name other spans of time. */
final class Placing {
  /** The {@code ds} that a partition's SQL selects, until its rows are placed. */
  static final String WRITTEN_DS = ColumnSets.numbered(TimeSql.DS, 0);

  private Placing() {}

  static Profile repartitioned(Profile input, boolean isRetimed) {
    Renaming renaming = Renaming.dropping(TimeSql.DS);
    Profile without = input.mentioning(renaming);
    if (isRetimed) {
      return without.claiming(
          without.claims.stream()
              .filter(
                  claim ->
                      claim.stay() == Stay.ALWAYS && !claim.dimension().equals(ColumnSets.MOMENT))
              .toList());
    }
    // Rows of one partition are of one longer partition too.
    return input
        .map(hazard -> hazard.renamed(renaming).ownedBy(hazard.owner()))
        .each(quantity -> quantity.natureRenamed(renaming))
        .withKeys(without.keys)
        .claiming(without.claims)
        .alsoClaiming(
            input.claims.stream()
                .filter(
                    claim -> claim.dimension().equals(TimeSql.DS) && claim.stay() == Stay.ALWAYS)
                .toList());
  }

  static Profile subdivided(Profile input, String time) {
    String placing = ColumnSets.of(time);
    return placing.equals(TimeSql.DS)
        ? input
        : input
            .map(
                hazard ->
                    hazard.owner().contains(placing)
                        ? hazard
                        : hazard.ownedBy(ColumnSets.minus(hazard.owner(), ColumnSets.DS)))
            .claiming(
                input.claims.stream()
                    .filter(claim -> !claim.dimension().equals(TimeSql.DS))
                    .toList());
  }

  static Profile placed(Profile input, String time, Optional<PartitionSize> size) {
    String placing = ColumnSets.of(time);
    if (placing.equals(TimeSql.DS)) {
      return input;
    }
    Profile rows = input.knowing(Set.of(placing));
    List<Dependency> known = new ArrayList<>(List.of(Dependency.of(placing, TimeSql.DS)));
    if (isDate(rows, placing) && size.orElse(PartitionSize.DAY).tiles(PartitionSize.DAY)) {
      known.add(Dependency.of(TimeSql.DS, placing));
    }
    return rows.given(known).settled();
  }

  static Profile living(Profile input, String time) {
    return input.alsoClaiming(
        input.claims.stream()
            .filter(
                claim ->
                    claim.dimension().equals(ColumnSets.of(time))
                        && !claim.entity().equals(Claim.ANY))
            .map(claim -> new Claim(claim.entity(), TimeSql.DS, claim.stay()))
            .toList());
  }

  /** The rows of hand-written SQL, in which {@code ds} is so far the partition, if it has any. */
  static Profile written(Profile input, Placement placement) {
    Optional<PartitionSize> size = placement.size();
    Profile rows = input;
    if (placement.time().isPresent()) {
      String named = ColumnSets.of(placement.time().get());
      boolean isDs = named.equals(TimeSql.DS);
      String time = isDs && size.isPresent() ? WRITTEN_DS : named;
      boolean isCut = placement.isByDay() && !size.equals(Optional.of(PartitionSize.DAY));
      rows = placed(isCut ? subdivided(rows, time) : rows, time, size);
      if (placement.isByDay()) {
        List<Dependency> day = List.of(Dependency.of(TimeSql.DS, time));
        // A day may have many instants, but is taken to state a level once.
        rows =
            isDs || isDate(rows, time)
                ? rows.given(day)
                : rows.eachHazard(each -> each.isOfTime() ? each.given(day) : Optional.of(each));
      }
    }
    // The model may yet pick one value of it, in a way that is not followed.
    rows =
        rows.map(
                hazard ->
                    !hazard.stops(Set.of(WRITTEN_DS)) && hazard.stops(ColumnSets.DS)
                        ? hazard.doubted()
                        : hazard)
            .mentioning(Renaming.dropping(WRITTEN_DS));
    Map<String, Quantity> columns = new LinkedHashMap<>(rows.columns);
    columns.remove(WRITTEN_DS);
    return rows.withColumns(columns);
  }

  private static boolean isDate(Profile rows, String column) {
    return rows.quantity(column).traits().type().equals(Optional.of(SqlType.Simple.DATE));
  }
}
