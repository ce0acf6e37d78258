package dev.grainline.plan;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A request, spelled out for every source and model that it involves. */
public final class Demand {
  private static final Want ONLY_STALE =
      new Want(IntervalSet.EMPTY, IntervalSet.ALL, IntervalSet.EMPTY, IntervalSet.EMPTY, false);

  private final Project project;
  private final boolean readsSources;
  private final Predicate<Ref> isBorrowed;
  private final Map<Ref, Want> wants = new HashMap<>();

  public Demand(Project project, Request request, States states) {
    this.project = project;
    this.readsSources = !(request instanceof Request.Restate);
    this.isBorrowed = states::isBorrowed;
    Set<Ref> selected = new HashSet<>(request.models());
    for (Unit unit : project.units()) {
      if (unit.members().stream().anyMatch(member -> request.models().contains(member.ref()))) {
        unit.members().forEach(member -> selected.add(member.ref()));
      }
    }
    if (request instanceof Request.Backfill backfill) {
      backfill(backfill, selected, states);
    } else if (request instanceof Request.Restate) {
      selected.forEach(ref -> add(ref, ONLY_STALE));
    } else {
      Optional<IntervalSet> through =
          ((Request.CatchUp) request)
              .through()
              .map(date -> IntervalSet.of(Interval.until(date.end())));
      selected.forEach(
          ref ->
              add(
                  ref,
                  new Want(
                      through.orElse(IntervalSet.ALL),
                      IntervalSet.ALL,
                      through.orElse(IntervalSet.EMPTY),
                      IntervalSet.EMPTY,
                      true)));
    }
    addWhatIsRead();
  }

  public boolean involves(Ref ref) {
    return wants.containsKey(ref);
  }

  public Want of(Unit unit) {
    return unit.members().stream().map(member -> of(member.ref())).reduce(Want.NOTHING, Want::and);
  }

  public Want of(Ref ref) {
    return wants.getOrDefault(ref, Want.NOTHING);
  }

  /** Asks for expired partitions to be computed again, and tells whether that is news. */
  public boolean revive(Revival revival) {
    boolean isNew = !of(revival.model()).revived().covers(revival.partitions());
    add(
        revival.model(),
        new Want(
            IntervalSet.EMPTY, IntervalSet.EMPTY, IntervalSet.EMPTY, revival.partitions(), false));
    addWhatIsRead();
    return isNew && involves(revival.model());
  }

  /** Once the readers have had them, revived partitions may expire again. */
  public void forgetRevivals() {
    wants.replaceAll(
        (ref, want) ->
            new Want(
                want.missing(),
                want.stale(),
                want.required(),
                IntervalSet.EMPTY,
                want.isSelected()));
  }

  private void backfill(Request.Backfill request, Set<Ref> selected, States states) {
    IntervalSet range = IntervalSet.of(request.range());
    IntervalSet stale = request.cascade() ? IntervalSet.ALL : range;
    selected.forEach(ref -> add(ref, new Want(range, stale, range, IntervalSet.EMPTY, true)));
    if (request.cascade()) {
      project.graph().descendants(selected).stream()
          .filter(ref -> states.get(ref).published().isPresent())
          .forEach(ref -> add(ref, ONLY_STALE));
    }
    Map<Ref, IntervalSet> needed = new HashMap<>();
    List<ModelNode> models = project.models();
    for (int i = models.size() - 1; i >= 0; i--) {
      ModelNode model = models.get(i);
      IntervalSet own = needed.getOrDefault(model.ref(), IntervalSet.EMPTY);
      if (selected.contains(model.ref())) {
        own = withEarlier(model, own.union(range), states.get(model.ref()));
        add(model.ref(), Want.NOTHING.also(own));
      } else if (model.calendar().isPresent()) {
        continue;
      }
      for (Edge edge : model.edges()) {
        if (edge.gates()) {
          needed.merge(edge.input(), edge.needs(own, project.zone()), IntervalSet::union);
        }
      }
    }
  }

  /** Whole partitions; and in a sequential model, the earlier ones that are not right yet. */
  private static IntervalSet withEarlier(ModelNode model, IntervalSet times, NodeState state) {
    IntervalSet own =
        model
            .calendar()
            .map(calendar -> calendar.cover(times).intersect(model.timing().span()))
            .orElse(times);
    if (!model.recipe().isSequential() || own.isEmpty()) {
      return own;
    }
    IntervalSet earlier = IntervalSet.of(new Interval(model.timing().span().start(), own.end()));
    return own.union(earlier.minus(state.built().minus(state.stale())).onward().intersect(earlier));
  }

  /** Sources are imported, and views pass their changes on, for whatever reads them. */
  private void addWhatIsRead() {
    Deque<Ref> open = new ArrayDeque<>(wants.keySet());
    while (!open.isEmpty()) {
      for (Edge edge : project.node(open.pop()).edges()) {
        Timing.Form form = project.node(edge.input()).timing().form();
        if (((form == Timing.Form.SOURCE && readsSources) || form == Timing.Form.VIEW)
            && !isBorrowed.test(edge.input())
            && wants.putIfAbsent(edge.input(), Want.NOTHING) == null) {
          open.push(edge.input());
        }
      }
    }
  }

  private void add(Ref ref, Want want) {
    if (!isBorrowed.test(ref)) {
      wants.merge(ref, want, Want::and);
    }
  }
}
