package dev.grainline.aggregate;

import java.util.List;
import java.util.stream.Stream;

/** Every aggregate. */
public final class Aggregates {
  /** Those that any aggregating kind offers. */
  public static final List<Foldable> FOLDABLE =
      List.of(
          new Count(),
          new CountDistinct(),
          new Sum(),
          Extreme.MIN,
          Extreme.MAX,
          new Average(),
          Endpoint.FIRST,
          Endpoint.LAST,
          new DistinctSet());

  /** Those that a cumulative model offers. */
  public static final List<Aggregate> SCANNABLE =
      Stream.<Aggregate>concat(
              FOLDABLE.stream(),
              Stream.of(new Dates(), new Bits(), new Series(), new History(), new Growth()))
          .toList();

  private Aggregates() {}
}
