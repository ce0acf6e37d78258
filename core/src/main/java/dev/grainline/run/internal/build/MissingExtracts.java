package dev.grainline.run.internal.build;

import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.internal.history.EmptyExtracts;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;

/** Tells of the partitions that an entity history passed over, since they had no extract. */
final class MissingExtracts {
  private MissingExtracts() {}

  /**
   * Looks at closed partitions that were just built. An observed input has none that no run saw.
   */
  static void afterBuild(BuildContext build, ModelNode model, IntervalSet built) {
    if (model.observed().isEmpty()) {
      tell(build, model, built);
    }
  }

  static void tell(BuildContext build, ModelNode model, IntervalSet partitions) {
    IntervalSet missing = EmptyExtracts.missing(model, build.bench().context(), partitions);
    if (!missing.isEmpty()) {
      Calendar calendar = model.calendar().orElseThrow();
      build
          .recorder()
          .say(
              RunListener.Level.INFO,
              "%s: no rows for %s, so there is taken to be no extract, and nothing is deleted\n  if an extract was truly empty, say so: empty_extracts: [%s]"
                  .formatted(
                      model.name(),
                      calendar.describe(missing),
                      calendar.name(missing.end().minusSeconds(1))));
    }
  }
}
