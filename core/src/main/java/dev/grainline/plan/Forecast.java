package dev.grainline.plan;

import dev.grainline.internal.Internal;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.plan.internal.ForeseenChanges;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.sql.Column;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Plays a run through on a copy of the ledger, as if everything succeeded. */
public final class Forecast {
  private final Project project;
  private final States states;
  private final Availability availability;
  private final Planner planner;
  private final List<Step> steps = new ArrayList<>();
  private final Map<Ref, Work> works = new HashMap<>();
  private final Set<Ref> reached = new HashSet<>();
  private final Map<Ref, Ref> blockers = new HashMap<>();
  private final ForeseenChanges foreseen;

  /**
   * Makes the forecast.
   *
   * @param changes what refreshing a source would report
   */
  public Forecast(
      Project project,
      States ledger,
      Demand demand,
      Function<SourceNode, IntervalSet> changes,
      Sensors sensors,
      LocalDateTime now) {
    this(
        project,
        ledger,
        demand,
        changes,
        source -> false,
        source -> false,
        node -> Optional.empty(),
        sensors,
        now);
  }

  /**
   * Makes a forecast in which some imports fail.
   *
   * @param fails whether refreshing a source would fail; it is asked after its changes are
   * @param isAbsent whether a source would still have nothing to read, as one with no files
   * @param stored the columns that the warehouse has for a source or a model
   */
  @Internal
  public Forecast(
      Project project,
      States ledger,
      Demand demand,
      Function<SourceNode, IntervalSet> changes,
      Predicate<SourceNode> fails,
      Predicate<SourceNode> isAbsent,
      Function<Node, Optional<List<Column>>> stored,
      Sensors sensors,
      LocalDateTime now) {
    this.project = project;
    this.states = ledger.copy();
    this.availability = new Availability(project, states, sensors);
    this.planner = new Planner(project, availability, now);
    states.apply(Edit.renames(project, states));
    this.foreseen = new ForeseenChanges(project, states, stored);
    for (SourceNode source : project.sources()) {
      if (demand.involves(source.ref())) {
        states.apply(
            List.of(new Update(source.ref(), state -> state.withFailed(IntervalSet.EMPTY))));
        foreseen.change(source.ref(), changes.apply(source));
        if (fails.test(source)) {
          states.apply(
              List.of(new Update(source.ref(), state -> state.withFailed(IntervalSet.ALL))));
        } else if (isAbsent.test(source)) {
          availability.holdAsAbsent(source.ref());
        }
      }
    }
    for (Unit unit : project.units()) {
      if (unit.members().stream().anyMatch(member -> demand.involves(member.ref()))) {
        unit.members()
            .forEach(
                member ->
                    states.apply(
                        List.of(
                            new Update(
                                member.ref(), state -> state.withFailed(IntervalSet.EMPTY)))));
        unit.members().forEach(foreseen::afterInputs);
        if (unit.first().calendar().isPresent()) {
          partitioned(unit, demand.of(unit));
        } else {
          whole(unit, demand.of(unit));
        }
      }
    }
  }

  public List<Step> steps() {
    return steps;
  }

  /** The plan for a partitioned model that the request involves. */
  public Optional<Work> work(Ref model) {
    return Optional.ofNullable(works.get(model));
  }

  /** Whether the run gets to work on a model: it is involved, and no input holds all of it up. */
  public boolean reaches(Ref model) {
    return reached.contains(model);
  }

  /** The input that has failed, is stale or is not there, and so holds up a model's work. */
  @Internal
  public Optional<Ref> blocker(Ref model) {
    return Optional.ofNullable(blockers.get(model));
  }

  private void whole(Unit unit, Want want) {
    Optional<Ref> troubled = planner.troubledInput(unit);
    if (troubled.isPresent()) {
      boolean mayEdit = want.isSelected() || !want.stale().isEmpty();
      for (ModelNode model : unit.members()) {
        if (Edit.of(model, states) == Edit.NONE
            ? !states.get(model.ref()).stale().isEmpty()
            : mayEdit) {
          blockers.put(model.ref(), troubled.get());
          availability.hold(model.ref());
        }
      }
      return;
    }
    for (ModelNode model : unit.members()) {
      Edit edit = Edit.of(model, states);
      boolean isLive =
          project.outsideReads().isLive(model.ref())
              && (want.isSelected() || !want.stale().isEmpty());
      IntervalSet stale =
          states.get(model.ref()).stale().union(isLive ? IntervalSet.UNDATED : IntervalSet.EMPTY);
      if (edit != Edit.NONE && !want.isSelected() && want.stale().isEmpty()) {
        continue;
      }
      reached.add(model.ref());
      if (edit == Edit.NONE && stale.isEmpty()) {
        continue;
      }
      if (edit != Edit.NONE || model.timing().form() == Timing.Form.TABLE) {
        steps.add(
            new Step(
                model.ref(),
                Optional.empty(),
                IntervalSet.ALL,
                1,
                edit == Edit.NONE ? staleReason(model) : reason(edit)));
      }
      change(model, want, edit != Edit.NONE, stale, IntervalSet.ALL);
      adopt(model, state -> state.cleaned(IntervalSet.ALL, Optional.empty()));
    }
  }

  private void partitioned(Unit unit, Want asked) {
    Optional<Ref> absent = planner.absentInput(unit);
    if (absent.isEmpty()) {
      unit.members().forEach(member -> reached.add(member.ref()));
    }
    List<Edit> edits = unit.members().stream().map(member -> Edit.of(member, states)).toList();
    boolean isRebuilt = edits.contains(Edit.REBUILD);
    Want want = asked;
    IntervalSet unsensed = IntervalSet.EMPTY;
    List<NodeState> before = new ArrayList<>();
    for (ModelNode model : unit.members()) {
      if (isRebuilt) {
        Rebuild rebuild = Rebuild.of(model, states, availability, project.table(model), "");
        want = want.also(rebuild.owed());
        unsensed = unsensed.union(rebuild.unsensed());
        before.add(rebuild.initial());
      } else {
        before.add(states.get(model.ref()));
      }
    }
    Work work = planner.plan(unit, before, want, unsensed);
    for (int i = 0; i < before.size(); i++) {
      ModelNode model = unit.members().get(i);
      NodeState state = before.get(i);
      works.put(model.ref(), work);
      if (edits.contains(Edit.UNKEEPABLE)) {
        add(model, IntervalSet.EMPTY, reason(Edit.UNKEEPABLE));
        availability.hold(model.ref());
        continue;
      }
      absent
          .or(() -> work.obstacle(Obstacle.Cause.TROUBLED).flatMap(Obstacle::input))
          .ifPresent(input -> blockers.put(model.ref(), input));
      if (absent.isPresent() && edits.get(i) != Edit.NONE) {
        availability.hold(model.ref());
      }
      IntervalSet open = Availability.open(model, work.open());
      IntervalSet closed = work.ranges().minus(open);
      addAny(model, closed.intersect(state.built()), staleReason(model));
      addAny(model, closed.minus(state.built()), reason(isRebuilt ? Edit.REBUILD : edits.get(i)));
      addAny(model, open, "the open partition");
      IntervalSet ended = Retention.pastEnd(model, state, availability);
      if (!ended.isEmpty()) {
        add(
            model,
            IntervalSet.EMPTY,
            "drops " + model.calendar().orElseThrow().describe(ended) + ", past its end");
      }
      if (model.isRetimed() && state.stale().overlaps(IntervalSet.UNDATED)) {
        add(
            model,
            IntervalSet.EMPTY,
            "an input changed; the run finds the partitions that differ by comparing");
      } else if (model.observed().isPresent()) {
        add(
            model,
            IntervalSet.EMPTY,
            "the run observes the input, and restates the latest partition if it differs");
      }
      change(model, asked, isRebuilt, work.ranges(), work.ranges());
      adopt(
          model,
          current ->
              (isRebuilt ? current.without(IntervalSet.ALL) : current)
                  .settled(work.kept())
                  .cleaned(work.ranges(), work.open()));
    }
  }

  private void addAny(ModelNode model, IntervalSet ranges, String reason) {
    if (!ranges.isEmpty()) {
      add(model, ranges, reason);
    }
  }

  private void add(ModelNode model, IntervalSet ranges, String reason) {
    steps.add(
        new Step(
            model.ref(),
            model.calendar(),
            ranges,
            model.calendar().orElseThrow().count(ranges),
            reason));
  }

  private void change(
      ModelNode model, Want want, boolean isRebuilt, IntervalSet times, IntervalSet written) {
    if (want.isCatchUp()) {
      foreseen.change(model, isRebuilt, times, written);
    } else {
      foreseen.change(model.ref(), isRebuilt ? IntervalSet.ALL : times);
    }
  }

  private void adopt(ModelNode model, UnaryOperator<NodeState> change) {
    Published published = Edit.published(model, project.table(model), "", states);
    states.apply(List.of(new Update(model.ref(), state -> change.apply(state).with(published))));
  }

  private String staleReason(ModelNode model) {
    String changed = String.join(", ", foreseen.causes(model));
    if (changed.isEmpty() && project.outsideReads().isLive(model.ref())) {
      return "every run builds it: it reads the clock, chance, or data with no tag";
    }
    return changed.isEmpty() ? "stale" : "stale: " + changed + " changed";
  }

  private static String reason(Edit edit) {
    return switch (edit) {
      case NEW -> "new model";
      case NONE -> "missing";
      case FORWARD -> "missing; the changed definition applies from here on";
      case REBUILD -> "the definition changed";
      case UNKEEPABLE -> "refused: on_change is forward, and the kind, partitions or grain changed";
    };
  }
}
