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
          MinOrMax.MIN,
          MinOrMax.MAX,
          new Average(),
          FirstOrLast.FIRST,
          FirstOrLast.LAST,
          new DistinctSet());

  /** Those that a cumulative model offers. */
  public static final List<Aggregate> SCANNABLE =
      Stream.<Aggregate>concat(
              FOLDABLE.stream(),
              Stream.of(
                  new ActiveDates(),
                  new ActivityBits(),
                  new Series(),
                  new RowHistory(),
                  new Growth()))
          .toList();

  private Aggregates() {}
}
