package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.additivity.Quantity.Simple;
import java.util.List;
import java.util.Optional;

/**
 * Multiplies and divides quantities. {@code price * quantity} adds although a price does not, and
 * {@code revenue / orders} does not add although both do.
 */
final class Factors {
  private static final Hazard.Intensive INVERSE = new Hazard.Intensive("one divided by a measure");
  static final Hazard.Intensive RATIO = new Hazard.Intensive("a ratio of measures");

  private Factors() {}

  static Quantity product(Quantity a, Quantity b) {
    if (isInverse(a) != isInverse(b)) {
      Quantity divisor = (isInverse(a) ? a : b).only(hazard -> !hazard.reason().equals(INVERSE));
      return quotient(isInverse(a) ? b : a, divisor.as(Simple.TOTAL));
    }
    if (a.nature() == Simple.OPAQUE || b.nature() == Simple.OPAQUE) {
      return b.nature() == Simple.OPAQUE ? weighed(a, b) : weighed(b, a);
    }
    if (isRate(b, a) || isRate(a, b)) {
      Quantity weight = isRate(b, a) ? a : b;
      Quantity rate = isRate(b, a) ? b : a;
      // A flag picks rows out, and does not make a copy their own.
      return weight.nature() == Simple.FLAG
          ? weight.plus(rate.map(Hazard::doubted).hazards())
          : weighed(weight, rate);
    }
    return a.or(b)
        .map(hazard -> a.has(hazard.reason()) && b.has(hazard.reason()) ? hazard : hazard.doubted())
        .as(Simple.VALUE);
  }

  /** Nothing stands for a constant. */
  static Optional<Quantity> quotient(Optional<Quantity> left, Optional<Quantity> right) {
    if (right.isEmpty()) {
      return left;
    }
    Quantity divisor = right.get();
    if (left.isPresent()) {
      return Optional.of(quotient(left.get(), divisor));
    }
    Quantity inverse = divisor.map(Hazard::doubted).as(Simple.OPAQUE);
    return Optional.of(
        divisor.isMeasure() ? inverse.plus(Hazard.always(INVERSE, Verdict.UNPROVED)) : inverse);
  }

  private static Quantity quotient(Quantity left, Quantity divisor) {
    if (divisor.nature() instanceof Quantity.Size size) {
      // What is divided by the number of its copies is shared out among them.
      return left.only(hazard -> !hazard.isCopy() || !hazard.owner().containsAll(size.among()))
          .map(hazard -> hazard.isCopy() ? hazard.doubted() : hazard);
    }
    if (left.isMeasure() && divisor.isMeasure() && !divisor.has(Hazard.Intensive.class)) {
      // A part of a total that was joined to it is a share, and shares add.
      if (isRate(divisor, left)) {
        return left;
      }
      boolean maySpread = left.hazards().stream().anyMatch(Hazard::isCopy);
      return new Quantity(
              Simple.TOTAL,
              List.of(Hazard.always(RATIO, maySpread ? Verdict.UNPROVED : Verdict.WRONG)))
          .plus(left.only(Hazard::isCopy).hazards());
    }
    if (divisor.nature() == Simple.OPAQUE) {
      return weighed(left, divisor);
    }
    // Only the data can tell whether the divisor is the number of copies.
    return weighed(
        left.map(hazard -> hazard.isCopy() ? hazard.doubted() : hazard),
        divisor.only(hazard -> !hazard.isOfTime()));
  }

  /** A rate takes its hazards with it only where nothing is known of them. */
  private static Quantity weighed(Quantity weight, Quantity factor) {
    boolean isRate = isRate(factor, weight);
    return weight.plus(
        factor
            .only(
                hazard ->
                    !weight.has(hazard.reason())
                        && (!isRate || hazard.reason() instanceof Hazard.Untraced))
            .map(Hazard::doubted)
            .hazards());
  }

  /** Whether it is a price, a share or the like, which belongs to more rows than the other does. */
  private static boolean isRate(Quantity factor, Quantity other) {
    return factor.has(Hazard.Intensive.class)
        || factor.hazards().stream()
            .anyMatch(hazard -> hazard.isCopy() && !other.has(hazard.reason()));
  }

  private static boolean isInverse(Quantity quantity) {
    return quantity.has(INVERSE);
  }
}
