package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.engine.TimeSql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a {@code join} of YAML does to a profile: it matches a key of the other side. */
final class Lookup {
  private Lookup() {}

  static Profile join(Profile input, Shaping.Joined other) {
    Map<String, String> using = lower(other.using());
    Profile left = input.knowing(using.keySet());
    Profile right = other.profile();
    Map<String, String> added = new LinkedHashMap<>();
    other.columns().ifPresent(listed -> added.putAll(lower(listed)));
    for (String name : other.columns().isPresent() ? Set.<String>of() : right.columns.keySet()) {
      if (!using.containsValue(name)
          && !left.columns.containsKey(name)
          && !name.equals(TimeSql.DS)) {
        added.put(name, name);
      }
    }
    right = right.knowing(added.values());
    Map<String, String> oldNames = new LinkedHashMap<>(using);
    oldNames.putAll(added);
    if (other.sharesDs()) {
      oldNames.put(TimeSql.DS, TimeSql.DS);
    }
    Renaming renaming = Renaming.from(oldNames);
    Set<String> owner = ColumnSets.plus(using.keySet(), added.keySet());
    Hazard copy =
        new Hazard(
            new Hazard.Copy(
                "the join of " + other.name() + " repeats it in every row that matches",
                Repeating.AT_ITS_SOURCE),
            Verdict.WRONG,
            other.spansTime() ? owner : ColumnSets.plus(owner, ColumnSets.DS),
            List.of());
    boolean addsUnknown = other.columns().isEmpty() && right.isOpen;
    if (addsUnknown) {
      left = left.mentioning(Renaming.dropping(ColumnSets.OTHERS));
    }
    List<Hazard> ofRows = left.rows.hazards();
    Optional<Hazard> fanOut = fanOut(left, right, using, other.name());
    if (fanOut.isPresent()) {
      left = Repeating.multiplied(left).each(quantity -> quantity.plus(fanOut.get()));
    }

    Map<String, Quantity> columns = new LinkedHashMap<>(left.columns);
    for (Map.Entry<String, String> pair : added.entrySet()) {
      Quantity own = right.quantity(pair.getValue());
      Quantity quantity = own.renamed(renaming).plus(ofRows).plus(copy);
      if (other.columns().isEmpty() && own.traits().isInferred()) {
        quantity = quantity.map(Hazard::doubted);
      }
      boolean keepsState = other.columns().isEmpty() || Shaping.keepsState(added, pair.getKey());
      columns.put(pair.getKey(), keepsState ? quantity : quantity.withoutState());
    }
    Profile joined = left.withColumns(columns).alsoClaiming(claims(other, using, oldNames));
    if (addsUnknown) {
      Hazard unsure =
          copy.because(
              new Hazard.Copy(
                  "it may be a column of "
                      + other.name()
                      + ", which the join repeats in every row that matches",
                  "list the columns that the join adds: columns: [A, B]"));
      Quantity theirs =
          right.other.renamed(renaming).plus(left.isOpen ? unsure : copy).map(Hazard::doubted);
      joined = joined.withOther(left.other.or(theirs));
    }
    boolean isTimeless = other.steady() == Stay.ALWAYS && !other.sharesDs() && fanOut.isEmpty();
    return joined
        .given(isTimeless ? List.of(new Dependency(using.keySet(), added.keySet())) : List.of())
        .settled();
  }

  /** Text that is unique need not be so as a number. */
  private static Optional<Hazard> fanOut(
      Profile left, Profile right, Map<String, String> using, String name) {
    return using.entrySet().stream()
        .filter(
            pair ->
                right
                    .quantity(pair.getValue())
                    .traits()
                    .isCoercedTo(left.quantity(pair.getKey()).traits().type()))
        .findFirst()
        .map(
            pair ->
                Repeating.byFanOut(
                    left,
                    "the join of %s, which compares its text %s as the type of %s so that '1' and '01' both match,"
                        .formatted(name, pair.getValue(), pair.getKey()),
                    "declare " + pair.getKey() + " and " + pair.getValue() + " with one type"));
  }

  /**
   * Matched on more than an entity, one entity could find a match in some rows and not in others.
   */
  private static List<Claim> claims(
      Shaping.Joined other, Map<String, String> using, Map<String, String> oldNames) {
    Renaming listed = Renaming.from(oldNames);
    Renaming renaming =
        name ->
            other.columns().isEmpty() && !oldNames.containsValue(name)
                ? List.of(name)
                : listed.of(name);
    List<Claim> ofKey =
        other.profile().claims.stream()
            .filter(claim -> Set.copyOf(using.values()).equals(Set.of(claim.entity())))
            .filter(claim -> !List.of(Claim.ANY, TimeSql.DS).contains(claim.dimension()))
            .toList();
    return Claim.renamed(ofKey, renaming).stream()
        .map(claim -> claim.atMost(other.steady()))
        .toList();
  }

  private static Map<String, String> lower(Map<String, String> names) {
    Map<String, String> lower = new LinkedHashMap<>();
    names.forEach((name, old) -> lower.put(ColumnSets.of(name), ColumnSets.of(old)));
    return lower;
  }
}
