package dev.grainline.materialization;

import java.util.List;

/** Every kind of model. */
public final class Materializations {
  public static final List<Materialization> ALL =
      List.of(
          Plain.VIEW,
          Plain.TABLE,
          new Incremental(),
          new Cumulative(),
          new Scd2(),
          LatestValues.SCD1,
          LatestValues.SCD3,
          new Snapshot(),
          new Changes(),
          new Exploded(),
          new Nested(),
          new Deduped(),
          new Stitched(),
          new Union(),
          new Reduced(),
          new Rollup());

  private Materializations() {}

  /** "a cumulative model" or "an scd2 model", for messages. */
  public static String noun(String kind) {
    return (kind.matches("^([aeio]|scd).*") ? "an " : "a ") + kind + " model";
  }
}
