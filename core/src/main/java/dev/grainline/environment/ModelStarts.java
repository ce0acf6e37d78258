package dev.grainline.environment;

import dev.grainline.ledger.Loan;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where each model starts in an environment that is limited to recent partitions. A model starts
 * earlier when its readers there need it to, so no partition is computed from too little.
 */
final class ModelStarts {
  private final Map<Ref, LocalDateTime> floors = new HashMap<>();
  private final Map<Ref, TableName> seeds = new HashMap<>();
  private final Map<Ref, LocalDateTime> needed = new HashMap<>();
  private final Deque<String> notes = new ArrayDeque<>();
  private final Project project;
  private final OwnedNodes division;
  private final boolean isSampled;

  ModelStarts(
      Project project, OwnedNodes division, Optional<LocalDateTime> from, boolean isSampled) {
    this.isSampled = isSampled;
    this.project = project;
    this.division = division;
    List<Unit> units = project.units();
    for (int i = units.size() - 1; i >= 0 && from.isPresent(); i--) {
      if (division.own().contains(units.get(i).first().ref())) {
        place(units.get(i), from.get());
      }
    }
  }

  /**
   * Whether what a model has, or reads whole, starts later in an environment than in production.
   */
  static boolean readsRecentOnly(Warehouse environment, Ref ref) {
    Project project = environment.project();
    if (environment.states().isBorrowed(ref) || project.node(ref).timing().keepsVersions()) {
      return false;
    }
    return project.node(ref).calendar().isPresent()
        ? environment.states().loan().floors().containsKey(ref)
        : project.graph().parents(ref).stream()
            .anyMatch(parent -> readsRecentOnly(environment, parent));
  }

  Loan loan() {
    return new Loan(division.borrowed(project), floors, seeds);
  }

  /** What became of each model that has state, in build order. */
  Collection<String> notes() {
    return notes;
  }

  private void place(Unit unit, LocalDateTime from) {
    LocalDateTime start = from;
    for (ModelNode model : unit.members()) {
      // A table of versions is whole once it is seeded, however far back it is read.
      if (!model.timing().keepsVersions()) {
        start = Interval.earlier(start, needed.getOrDefault(model.ref(), from));
      }
    }
    boolean hasReaders = unit.members().stream().anyMatch(model -> needed.containsKey(model.ref()));
    if (unit.first().calendar().isPresent()) {
      start = limit(unit, start);
    } else if (!hasReaders) {
      return;
    }
    IntervalSet built = IntervalSet.of(Interval.from(start));
    for (Edge edge : unit.edges()) {
      IntervalSet read = edge.needs(built, project.zone());
      boolean isByTime = edge.mode() == Edge.Mode.WINDOW && !read.isEmpty();
      if (edge.mode() != Edge.Mode.TESTED || edge.gates()) {
        needed.merge(
            edge.input(),
            isByTime ? read.start() : edge.mode() == Edge.Mode.TESTED ? start : Interval.BEGINNING,
            Interval::earlier);
      }
    }
  }

  private LocalDateTime limit(Unit unit, LocalDateTime start) {
    Calendar calendar = unit.first().calendar().orElseThrow();
    Interval span = unit.first().timing().span();
    if (start.isBefore(calendar.plus(span.start(), 1))) {
      return Interval.BEGINNING;
    }
    // A model that has ended keeps its last partition, which is what as_of reads of it.
    LocalDateTime floor = calendar.floor(Interval.earlier(start, span.end().minusSeconds(1)));
    if (!floor.isAfter(span.start())) {
      return Interval.BEGINNING;
    }
    List<ModelNode> stateful =
        unit.members().stream().filter(model -> model.recipe().isSequential()).toList();
    for (ModelNode model : stateful) {
      Optional<String> reason = whyUnseeded(model, calendar, floor);
      if (reason.isPresent()) {
        notes.addFirst(
            model.name()
                + " cannot be seeded from production, so it is built from its start: "
                + reason.get());
        return Interval.BEGINNING;
      }
    }
    unit.members().forEach(model -> floors.put(model.ref(), floor));
    for (ModelNode model : stateful) {
      seeds.put(
          model.ref(), division.production().get(model.ref()).published().orElseThrow().storage());
      notes.addFirst(
          model.name()
              + " is seeded with production's state before "
              + calendar.name(floor)
              + ", so the change shows only from there on");
    }
    return floor;
  }

  private Optional<String> whyUnseeded(ModelNode model, Calendar calendar, LocalDateTime floor) {
    if (isSampled) {
      return Optional.of("production has every entity, and the environment a sample");
    }
    Edit edit = Edit.of(model, division.production());
    if (edit != Edit.NONE) {
      return Optional.of(
          edit == Edit.NEW ? "production does not have it" : "its own definition changed");
    }
    NodeState state = division.production().get(model.ref());
    IntervalSet earlier = IntervalSet.of(new Interval(model.timing().span().start(), floor));
    IntervalSet closed =
        state
            .built()
            .minus(
                state
                    .open()
                    .map(open -> IntervalSet.of(Interval.from(open.start())))
                    .orElse(IntervalSet.EMPTY));
    if (!closed.minus(state.stale()).covers(earlier)) {
      return Optional.of("production is not up to date before " + calendar.name(floor));
    }
    boolean readsAll = model.recipe().isEntityHistory() && !model.recipe().hasStateAsOf();
    return state
            .expired()
            .overlaps(
                readsAll ? earlier : IntervalSet.of(calendar.partitionAt(floor.minusSeconds(1))))
        ? Optional.of("its state before " + calendar.name(floor) + " has expired in production")
        : Optional.empty();
  }
}
