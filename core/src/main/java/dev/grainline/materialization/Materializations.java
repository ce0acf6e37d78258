package dev.grainline.materialization;

import dev.grainline.materialization.internal.aggregating.CumulativeKind;
import dev.grainline.materialization.internal.aggregating.ReducedKind;
import dev.grainline.materialization.internal.aggregating.RollupKind;
import dev.grainline.materialization.internal.array.ExplodedKind;
import dev.grainline.materialization.internal.array.NestedKind;
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.basic.UnionKind;
import dev.grainline.materialization.internal.basic.ViewOrTableKind;
import dev.grainline.materialization.internal.event.DedupedKind;
import dev.grainline.materialization.internal.event.SessionsKind;
import dev.grainline.materialization.internal.event.StitchedKind;
import dev.grainline.materialization.internal.history.ChangesKind;
import dev.grainline.materialization.internal.history.LatestValuesKind;
import dev.grainline.materialization.internal.history.Scd2Kind;
import dev.grainline.materialization.internal.history.SnapshotKind;
import java.util.List;

/** Every kind of model. */
public final class Materializations {
  public static final List<Materialization> ALL =
      List.of(
          ViewOrTableKind.VIEW,
          ViewOrTableKind.TABLE,
          new IncrementalKind(),
          new CumulativeKind(),
          new Scd2Kind(),
          LatestValuesKind.SCD1,
          LatestValuesKind.SCD3,
          new SnapshotKind(),
          new ChangesKind(),
          new ExplodedKind(),
          new NestedKind(),
          new DedupedKind(),
          new StitchedKind(),
          new SessionsKind(),
          new UnionKind(),
          new ReducedKind(),
          new RollupKind());

  private Materializations() {}

  /** "a cumulative model" or "an scd2 model", for messages. */
  public static String noun(String kind) {
    return (kind.matches("^([aeio]|scd).*") ? "an " : "a ") + kind + " model";
  }
}
