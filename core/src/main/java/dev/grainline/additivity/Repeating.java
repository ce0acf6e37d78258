package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What happens to a profile when each of its rows may become several. */
final class Repeating {
  static final String AT_ITS_SOURCE =
      "add it up in a rollup of the model that it comes from, where it stands once";

  private Repeating() {}

  /** Stands for the rows that the elements of one array become. */
  static String sizeOf(String array) {
    return ColumnSets.fact(array, "has its elements");
  }

  /** One row for each element of some arrays. A count then counts the elements. */
  static Profile spread(Profile input, String route, Set<String> arrays) {
    Hazard copy =
        new Hazard(
            new Hazard.Copy(route + " repeats it for every element", AT_ITS_SOURCE),
            Verdict.WRONG_UNLESS_FILTERED,
            ColumnSets.plus(input.wholeRow(), arrays.stream().map(Repeating::sizeOf).toList()),
            List.of());
    return multiplied(input).eachColumn(quantity -> quantity.plus(copy));
  }

  /** With no key, and with claims only about the columns that it has so far. */
  static Profile multiplied(Profile input) {
    List<Claim> claims = new ArrayList<>();
    for (Claim claim : input.claims) {
      if (claim.dimension().equals(Claim.ANY)) {
        ColumnSets.plus(input.columns.keySet(), ColumnSets.DS)
            .forEach(column -> claims.add(new Claim(claim.entity(), column, claim.stay())));
      } else {
        claims.add(claim);
      }
    }
    return input.withKeys(List.of()).claiming(claims);
  }

  /** Rows that may be read again for each value of {@code partition}, which none has yet. */
  static Profile inEachPartition(Profile input, String partition, Stay size, String why) {
    Hazard copy =
        new Hazard(
            new Hazard.Copy(
                why,
                "add it up where it stands once, or keep each row in one partition with time: COLUMN"),
            Verdict.UNPROVED,
            input.wholeRow(),
            List.of(Set.of(partition)));
    return input
        .each(quantity -> quantity.plus(copy))
        .with(partition, Quantity.PLAIN)
        .withKeys(input.keys.stream().map(key -> ColumnSets.plus(key, Set.of(partition))).toList())
        .claiming(
            input.claims.stream()
                .map(claim -> claim.dimension().equals(Claim.ANY) ? claim.atMost(size) : claim)
                .toList());
  }

  /** Of what a subquery gives to each row that agrees in the columns which it is matched by. */
  static Hazard bySubquery(Set<String> owner) {
    return new Hazard(
        new Hazard.Copy("a subquery gives the same value to many rows", AT_ITS_SOURCE),
        Verdict.UNPROVED,
        owner,
        List.of());
  }

  /** The left side of a join, whose rows may each find several matches. */
  static Hazard byFanOut(Profile side, String join, String fix) {
    return new Hazard(
        new Hazard.Copy(join + " may repeat it", fix),
        Verdict.UNPROVED,
        side.wholeRow(),
        List.of());
  }

  /** Rows of which nothing is known but that they come from these, by some route. */
  static Profile untraced(String why, String fix) {
    Hazard hazard = Hazard.always(new Hazard.Untraced(why, fix), Verdict.UNPROVED);
    return Profile.UNKNOWN.eachColumn(quantity -> quantity.plus(hazard));
  }
}
