package dev.grainline.ledger.internal;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Update;
import dev.grainline.model.Ref;
import dev.grainline.time.IntervalSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Knows which stale times have no other cause than rows that were added to an input. Any mark that
 * does not say so counts as another cause, and so does all that was stale before this run.
 */
public final class Additions {
  /**
   * Why some times of a reader are stale.
   *
   * @param stale the times that nothing else has marked
   * @param added by input, the times that have gained rows, and have lost and changed none
   */
  public record Cause(IntervalSet stale, Map<Ref, IntervalSet> added) {}

  private static final Cause NONE = new Cause(IntervalSet.EMPTY, Map.of());

  private record Mark(Ref input, IntervalSet times, UnaryOperator<NodeState> change)
      implements UnaryOperator<NodeState> {
    @Override
    public NodeState apply(NodeState state) {
      return change.apply(state);
    }
  }

  private final Map<Ref, Cause> byReader = new ConcurrentHashMap<>();

  /** A reader's mark, as one for rows that are only added to these times of an input. */
  public static Update marking(Update mark, Ref input, IntervalSet times) {
    return new Update(mark.ref(), new Mark(input, times, mark.change()));
  }

  public Cause of(Ref reader) {
    return byReader.getOrDefault(reader, NONE);
  }

  /** Hears of an update as it is applied to a state. */
  public void note(Update update, NodeState before) {
    Cause known = of(update.ref());
    if (update.change() instanceof Mark mark) {
      Map<Ref, IntervalSet> added = new TreeMap<>(known.added());
      added.merge(mark.input(), mark.times(), IntervalSet::union);
      IntervalSet fresh = mark.apply(before).stale().minus(before.stale());
      byReader.put(update.ref(), new Cause(known.stale().union(fresh), added));
    } else if (!known.stale().isEmpty()) {
      // On a time that is stale already, a mark would leave no trace.
      IntervalSet marked = update.change().apply(before.settled(IntervalSet.ALL)).stale();
      byReader.put(update.ref(), new Cause(known.stale().minus(marked), known.added()));
    }
  }
}
