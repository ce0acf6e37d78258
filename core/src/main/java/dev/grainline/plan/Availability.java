package dev.grainline.plan;

import static java.util.Objects.requireNonNull;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Where sources and models cannot be read, and why. A view or a table passes on what is true of its
 * inputs. Answers are remembered, so ask about a model only when nothing more will be done to it or
 * to its inputs.
 */
public final class Availability {
  private final Project project;
  private final States states;
  private final Sensors sensors;
  private final Set<Ref> held = ConcurrentHashMap.newKeySet();
  private final Set<Ref> absent = ConcurrentHashMap.newKeySet();
  private final Map<Question, IntervalSet> answers = new ConcurrentHashMap<>();

  private record Question(Ref ref, String what) {}

  public Availability(Project project, States states, Sensors sensors) {
    this.project = project;
    this.states = states;
    this.sensors = sensors;
  }

  /** Keeps everything from reading this source or model, because of a failure in this run. */
  public void hold(Ref ref) {
    held.add(ref);
  }

  /** Holds a source that has had nothing to import so far. */
  public void holdAsAbsent(Ref source) {
    hold(source);
    absent.add(source);
  }

  /**
   * Whether what is {@link #troubled} in an input keeps its reader from being built. Events are
   * waited for only where reading them would show rows that have not passed their tests.
   */
  public boolean holdsBack(Edge edge) {
    if (!edge.bringsEvents()) {
      return true;
    }
    Ref input = edge.input();
    boolean isAbsent =
        input.isSource() ? absent.contains(input) : states.get(input).published().isEmpty();
    boolean isReadable =
        project.node(input).calendar().isPresent() && !troubled(input).equals(IntervalSet.ALL);
    return !isAbsent && !isReadable;
  }

  /**
   * The times that are not there yet.
   *
   * @param size the windows in which sensors are asked; with none, sources count as ready
   */
  public IntervalSet notReady(Ref asked, Optional<PartitionSize> size) {
    return answer(
        asked,
        "ready " + size,
        ref -> {
          Node node = project.node(ref);
          if (node instanceof SourceNode source) {
            return size.filter(unused -> source.timing().isTimed())
                .map(
                    each ->
                        IntervalSet.of(source.timing().extent()).minus(sensors.ready(source, each)))
                .orElse(IntervalSet.EMPTY);
          }
          if (node.calendar().isEmpty()) {
            return passedOn(node, Edge::gates, input -> notReady(input, size));
          }
          NodeState state = states.get(ref);
          return IntervalSet.of(states.span(node))
              .minus(state.built())
              .union(open(node, state.open()));
        });
  }

  /** The times that failed or are stale; all of them if it does not exist or is held. */
  public IntervalSet troubled(Ref asked) {
    return answer(
        asked,
        "troubled",
        ref -> {
          Node node = project.node(ref);
          NodeState state = states.get(ref);
          if (held.contains(ref)) {
            return IntervalSet.ALL;
          }
          if (!(node instanceof ModelNode model)) {
            return state.failed();
          }
          if (state
              .published()
              .filter(
                  published ->
                      published.structure().equals(Definitions.structure(model))
                          && !published.definition().isEmpty())
              .isEmpty()) {
            return IntervalSet.ALL;
          }
          IntervalSet own =
              state.stale().minus(state.expired()).minus(Interval.UNDATED).union(state.failed());
          if (model.calendar().isPresent()) {
            IntervalSet partitions = model.calendar().get().cover(own);
            return model.recipe().isSequential() ? partitions.onward() : partitions;
          }
          return model.isRetimed() && !state.stale().isEmpty()
              ? IntervalSet.ALL
              : own.union(passedOn(node, edge -> edge.mode() != Edge.Mode.TESTED, this::troubled));
        });
  }

  /** The times whose rows have expired, and that cannot be computed again. */
  public IntervalSet lost(Ref asked) {
    return answer(
        asked,
        "lost",
        ref -> {
          Node node = project.node(ref);
          if (node.calendar().isEmpty()) {
            return passedOn(node, Availability::readsByTime, this::lost);
          }
          return isReplayable(ref) ? IntervalSet.EMPTY : states.get(ref).expired();
        });
  }

  /** The expired partitions, of any model, that must be computed again to read these times. */
  List<Revival> revivals(Edge edge, IntervalSet reader) {
    List<Revival> found = new ArrayList<>();
    Deque<Runnable> steps = new ArrayDeque<>();
    findRevivals(edge, reader, found, steps);
    while (!steps.isEmpty()) {
      steps.pop().run();
    }
    return found;
  }

  /**
   * What lies behind a view or a table is left on a stack, so that a long chain does not recurse.
   */
  private void findRevivals(
      Edge edge, IntervalSet reader, List<Revival> found, Deque<Runnable> steps) {
    if (!readsByTime(edge) || expired(edge.input()).isEmpty()) {
      return;
    }
    Node input = project.node(edge.input());
    IntervalSet needed = edge.needs(reader, project.zone());
    if (input.calendar().isPresent()) {
      IntervalSet gone = input.calendar().get().cover(needed).intersect(expired(input.ref()));
      if (!gone.isEmpty()) {
        found.add(new Revival(input.ref(), gone));
      }
      return;
    }
    int before = found.size();
    steps.push(
        () -> {
          if (found.size() > before && input.timing().form() == Timing.Form.TABLE) {
            // The rows reach the reader only once the table between is built again.
            found.add(new Revival(input.ref(), needed));
          }
        });
    for (int i = input.edges().size() - 1; i >= 0; i--) {
      Edge further = input.edges().get(i);
      steps.push(() -> findRevivals(further, needed, found, steps));
    }
  }

  /** The times whose rows have expired. */
  IntervalSet expired(Ref asked) {
    return answer(
        asked,
        "expired",
        ref -> {
          Node node = project.node(ref);
          return node.calendar().isEmpty()
              ? passedOn(node, Availability::readsByTime, this::expired)
              : states.get(ref).expired();
        });
  }

  /** Whether everything that it is computed from is kept, so that dropped rows can come back. */
  public boolean isReplayable(Ref ref) {
    return !states.isBorrowed(ref)
        && project.graph().ancestors(List.of(ref)).stream()
            .map(project::node)
            .allMatch(
                node ->
                    !(node instanceof SourceNode source)
                        || SourceKeys.isReplayable(source.declared()));
  }

  /** The source or partitioned model, read through any views and tables, that is not ready. */
  Ref cause(Ref asked, IntervalSet askedTimes, PartitionSize size) {
    Ref ref = asked;
    IntervalSet times = askedTimes;
    while (project.node(ref).calendar().isEmpty()) {
      Optional<Edge> unready = firstNotReady(project.node(ref), times, size);
      if (unready.isEmpty()) {
        break;
      }
      ref = unready.get().input();
      times = unready.get().needs(times, project.zone());
    }
    return ref;
  }

  private Optional<Edge> firstNotReady(Node node, IntervalSet times, PartitionSize size) {
    return node.edges().stream()
        .filter(
            edge ->
                edge.gates()
                    && edge.reach(notReady(edge.input(), Optional.of(size)), project.zone())
                        .overlaps(times))
        .findFirst();
  }

  /** The partitions of a model that are built here. */
  IntervalSet span(Node node) {
    return IntervalSet.of(states.span(node));
  }

  /** The whole of the partition of which a part, if any, is open. */
  public static IntervalSet open(Node node, Optional<Interval> part) {
    return part.map(each -> IntervalSet.of(node.calendar().orElseThrow().partitionAt(each.start())))
        .orElse(IntervalSet.EMPTY);
  }

  static boolean readsByTime(Edge edge) {
    return edge.mode() == Edge.Mode.WINDOW;
  }

  private IntervalSet passedOn(
      Node node, Predicate<Edge> through, Function<Ref, IntervalSet> ofInput) {
    IntervalSet times = IntervalSet.EMPTY;
    for (Edge edge : node.edges()) {
      if (through.test(edge)) {
        times = times.union(edge.reach(ofInput.apply(edge.input()), project.zone()));
      }
    }
    return times;
  }

  /**
   * The views and tables that it reads are answered first, so that a long chain does not recurse.
   */
  private IntervalSet answer(Ref asked, String what, Function<Ref, IntervalSet> compute) {
    Predicate<Ref> isOpen = ref -> !answers.containsKey(new Question(ref, what));
    Deque<Ref> path = new ArrayDeque<>(List.of(asked));
    while (isOpen.test(asked)) {
      Ref ref = path.element();
      Optional<Ref> first =
          project.graph().parents(ref).stream()
              .filter(input -> passesOn(ref) && passesOn(input) && isOpen.test(input))
              .findFirst();
      if (first.isPresent()) {
        path.push(first.get());
      } else {
        answers.put(new Question(path.pop(), what), compute.apply(ref));
      }
    }
    return requireNonNull(answers.get(new Question(asked, what)));
  }

  private boolean passesOn(Ref ref) {
    return !ref.isSource() && project.node(ref).calendar().isEmpty();
  }
}
