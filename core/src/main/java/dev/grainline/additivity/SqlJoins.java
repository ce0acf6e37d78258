package dev.grainline.additivity;

import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.parse.From;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What a join of SQL does to two profiles: it repeats each side, unless a key shows otherwise. */
final class SqlJoins {
  private static final String FIX =
      "match every column of a key of the other side, which a grain, a unique test or a GROUP BY before the join makes, with the same types";

  private SqlJoins() {}

  /** The two sides side by side, as a condition sees them. */
  static Profile beside(Profile left, Profile right) {
    Map<String, Quantity> columns = new LinkedHashMap<>(left.columns);
    columns.putAll(right.columns);
    return left.withColumns(columns);
  }

  /**
   * Joins two profiles that have only marks in common.
   *
   * @param on what holds of the rows that match
   * @param present the columns that are not NULL in those rows
   */
  static Profile of(
      Profile left,
      Profile right,
      Op.Join join,
      List<Dependency> on,
      Set<String> present,
      String route) {
    From.JoinKind kind = join.kind();
    List<Dependency> known = new ArrayList<>(on);
    boolean isOneToOne = kind == From.JoinKind.POSITIONAL;
    boolean keepsLeft = isOneToOne || join.isAsOf() || isUnique(right, left, known);
    boolean keepsRight = isOneToOne || isUnique(left, right, known);
    boolean padsRight = kind == From.JoinKind.LEFT || kind == From.JoinKind.FULL || isOneToOne;
    boolean padsLeft = kind == From.JoinKind.RIGHT || kind == From.JoinKind.FULL || isOneToOne;

    List<Set<String>> pairs = new ArrayList<>();
    left.keys.forEach(one -> right.keys.forEach(other -> pairs.add(ColumnSets.plus(one, other))));
    pairs.addAll(keepsLeft ? left.keys : List.of());
    pairs.addAll(keepsRight ? right.keys : List.of());
    List<Set<String>> matched = Dependency.alternatives(ColumnSets.least(pairs), known);
    List<Set<String>> keys = new ArrayList<>(matched);
    if (padsLeft || padsRight) {
      // Rows with no match have NULL for all of the other side.
      keys.addAll(pairs);
      keys.removeIf(
          key -> (padsRight && !holdsKey(key, left)) || (padsLeft && !holdsKey(key, right)));
    }

    Profile one =
        side(
            left,
            right,
            present,
            keepsLeft,
            !padsRight,
            known,
            matched,
            route + ", whose right side is not known to match once,");
    Profile other =
        side(
            right,
            left,
            present,
            keepsRight,
            !padsLeft,
            known,
            matched,
            route + ", whose left side is not known to match once,");
    // To count a column is to count its own rows, unless it only shows that a lookup found one.
    boolean isPairs = !keepsLeft && !keepsRight;
    one = counted(one, left, name -> isPairs || (!padsLeft && isKey(name, left)));
    other = counted(other, right, name -> isPairs || (!padsRight && isKey(name, right)));
    Quantity rows = one.rows.or(other.rows);
    if (keepsLeft || keepsRight) {
      rows =
          keepsLeft && !(keepsRight && other.rows.hazards().isEmpty() && !padsRight)
              ? one.rows
              : other.rows;
    }
    List<Claim> claims = new ArrayList<>(padsLeft ? List.of() : one.claims);
    claims.addAll(padsRight ? List.of() : other.claims);
    claims.removeIf(claim -> claim.dimension().equals(ColumnSets.MOMENT));
    return new Profile(
            beside(one, other).columns, one.other, rows, List.of(), ColumnSets.least(keys), false)
        .claiming(claims)
        .settled();
  }

  /** Whether a row of the other side decides a key of this one. */
  private static boolean isUnique(Profile side, Profile other, List<Dependency> on) {
    Set<String> given = new TreeSet<>(other.columns.keySet());
    // The keys of a lateral query name the columns that it was evaluated for.
    other.keys.forEach(given::addAll);
    return holdsKey(Dependency.closure(given, on), side);
  }

  private static boolean isKey(String column, Profile side) {
    return holdsKey(ColumnSets.plus(side.marks(), Set.of(column)), side);
  }

  /** With the copies that the join made of some columns as ones that a count runs into. */
  private static Profile counted(Profile joined, Profile before, Predicate<String> isCounted) {
    Map<String, Quantity> columns = new LinkedHashMap<>(joined.columns);
    columns.replaceAll(
        (name, quantity) ->
            quantity.map(
                hazard ->
                    hazard.reason() instanceof Hazard.Copy copy
                            && !before.quantity(name).has(copy)
                            && isCounted.test(name)
                        ? hazard.because(new Hazard.Copy(copy.why(), copy.fix(), true))
                        : hazard));
    return joined.withColumns(columns);
  }

  private static boolean holdsKey(Set<String> columns, Profile side) {
    return side.keys.stream().anyMatch(columns::containsAll);
  }

  /**
   * One side's columns among the joined rows.
   *
   * @param isOnce whether each of its rows finds one match at most
   * @param isMatched whether all of its rows that are left have a match
   * @param keys those of the rows that have a match, as all copies do
   */
  private static Profile side(
      Profile side,
      Profile other,
      Set<String> present,
      boolean isOnce,
      boolean isMatched,
      List<Dependency> on,
      List<Set<String>> keys,
      String route) {
    Profile rows = (isMatched ? side.given(on) : side).map(Hazard::filtered);
    if (isOnce) {
      return rows;
    }
    // A row that found no match stands once.
    List<Set<String>> unmatched =
        present.stream()
            .filter(name -> !side.columns.containsKey(name) && other.columns.containsKey(name))
            .map(name -> Set.of(Condition.isNull(name)))
            .toList();
    Optional<Hazard> copy =
        Repeating.byFanOut(side, route, FIX)
            .onlyUnless(other.keys)
            .given(on)
            .flatMap(hazard -> hazard.keyed(keys))
            .map(hazard -> hazard.orUnless(unmatched));
    return Repeating.multiplied(rows).eachColumn(quantity -> quantity.plus(copy.stream().toList()));
  }
}
