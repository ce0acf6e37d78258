package dev.grainline.run.internal.test;

import dev.grainline.check.Check;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.project.Unit;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tests published partitions again, and rebuilds none: all of them when the tests have changed, and
 * otherwise those whose tests compare them with partitions that are about to be written. The ledger
 * forgets that they passed before anything is written, so after a kill or a failure the next run
 * tests them all.
 */
public final class Retests {
  private final BuildContext build;
  private final IntervalSet ranges;
  private final Map<ModelNode, IntervalSet> owed = new LinkedHashMap<>();

  /** Notes what will have to be tested once these partitions are built. */
  public Retests(BuildContext build, Unit unit, IntervalSet ranges) {
    this.build = build;
    this.ranges = ranges;
    for (ModelNode model : unit.members()) {
      NodeState state = build.state(model);
      IntervalSet later = lookingBack(model, state, ranges.minus(state.expired()));
      if (!state.tests().equals(Audits.fingerprint(model))) {
        owed.put(model, state.built());
      } else if (!later.isEmpty()) {
        owed.put(model, later);
      }
    }
    build
        .bench()
        .record(
            owed.keySet().stream()
                .map(model -> new Update(model.ref(), state -> state.withTests("")))
                .toList(),
            List.of());
  }

  /**
   * A replacement must have passed in full when it is swapped in, so there such partitions are
   * built again. Tells whether there are any.
   */
  public static boolean markStale(
      BuildContext build, List<Destination> replacements, IntervalSet ranges) {
    List<Update> updates = new ArrayList<>();
    for (Destination to : replacements) {
      IntervalSet times = lookingBack(to.model(), build.states().get(to.key()), ranges);
      if (!times.isEmpty()) {
        updates.add(to.update(state -> state.staleAt(times)));
      }
    }
    build.bench().record(updates, List.of());
    return !updates.isEmpty();
  }

  public void run() {
    owed.forEach(
        (model, built) -> {
          IntervalSet times =
              model
                  .calendar()
                  .orElseThrow()
                  .within(build.state(model).clean())
                  .intersect(built)
                  .minus(ranges);
          if (build.audit(model, times)) {
            build
                .bench()
                .record(
                    new Update(model.ref(), state -> state.withTests(Audits.fingerprint(model))));
          }
        });
  }

  /** The other published partitions whose tests look back at some of these. */
  private static IntervalSet lookingBack(ModelNode model, NodeState state, IntervalSet written) {
    Calendar calendar = model.calendar().orElseThrow();
    IntervalSet reached = IntervalSet.EMPTY;
    for (Check check : model.checks()) {
      if (check.needsPartitions()) {
        Edge back = Edge.window(model.ref(), check.lookback(calendar.size()));
        reached = reached.union(calendar.cover(back.reach(written, calendar.zone())));
      }
    }
    return reached.intersect(state.clean()).minus(written);
  }
}
