package dev.grainline.ledger.internal.change;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The tables that were built from a model, as the ledger has them. A view holds nothing to compare,
 * so its readers count as the model's own, with the columns that theirs come from.
 */
public final class Readers {
  /** Views past this many pass on a change whole, when their turn comes. */
  private static final int MOST_VIEWS = 200;

  private final States states;
  private final Ref model;
  private final ZoneId zone;

  public Readers(States states, Ref model, ZoneId zone) {
    this.states = states;
    this.model = model;
    this.zone = zone;
  }

  /** The updates that mark stale what a change reaches. */
  public List<Update> marks(Change change) {
    return new Walk(reader -> true).from(model, change);
  }

  /** The sets of columns that some of the readers took from these times. */
  public Set<ColumnSet> columnsRead(IntervalSet times, Predicate<Published> among) {
    Set<ColumnSet> read = new LinkedHashSet<>();
    new Walk(among)
        .from(
            model,
            new Change(
                times,
                columns -> {
                  read.add(columns);
                  return times;
                }));
    return read;
  }

  /** Whether the rows of the model, an unpartitioned table, are all that its readers were given. */
  public boolean goByItsRows(Timing timing) {
    return states.get(model).published().filter(table -> table.imprint().hasAllRows()).isPresent()
        && !(timing.isFromTimedData() && lookBehindIt());
  }

  /**
   * Whether a partitioned reader may go by the definition of the table, and not by its rows: for
   * input from before the start, or for input that was set aside.
   */
  private boolean lookBehindIt() {
    Set<Ref> seen = new HashSet<>(Set.of(model));
    for (Deque<Ref> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      Ref input = open.pop();
      for (Map.Entry<Ref, NodeState> reader : states.readersOf(input).entrySet()) {
        Published table = reader.getValue().published().orElseThrow();
        if (!table.hasPartitions()) {
          if (seen.add(reader.getKey())) {
            open.push(reader.getKey());
          }
        } else if (edges(table, input).stream()
            .anyMatch(edge -> edge.opening().isPresent() || edge.mode() == Edge.Mode.COMPARED)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The marks of all that follows from some marks, for a change that no comparison would show. */
  public static List<Update> following(List<Update> marks, States states, ZoneId zone) {
    States after = states.copy();
    after.apply(marks);
    List<Update> all = new ArrayList<>();
    Deque<Ref> open = new ArrayDeque<>(marks.stream().map(Update::ref).distinct().toList());
    while (!open.isEmpty()) {
      Ref input = open.pop();
      for (Update update : after.changing(input, after.get(input).stale(), zone)) {
        NodeState before = after.get(update.ref());
        after.apply(List.of(update));
        if (!after.get(update.ref()).equals(before)) {
          all.add(update);
          open.add(update.ref());
        }
      }
    }
    return all;
  }

  private static List<Edge> edges(Published reader, Ref input) {
    return reader.edges().stream().filter(edge -> edge.input().equals(input)).toList();
  }

  private final class Walk {
    private final Predicate<Published> among;
    private final List<Update> updates = new ArrayList<>();
    private int views;

    Walk(Predicate<Published> among) {
      this.among = among;
    }

    List<Update> from(Ref input, Change change) {
      states.readersOf(input).forEach((reader, state) -> visit(input, change, reader, state));
      return updates;
    }

    private void visit(Ref input, Change change, Ref reader, NodeState state) {
      IntervalSet all = state.affectedBy(input, change.times(), zone);
      Published table = state.published().orElseThrow();
      if (all.isEmpty()) {
        return;
      }
      if (isSeenThrough(table) && views++ < MOST_VIEWS) {
        updates.add(new Update(reader, current -> current.passedOn(all)));
        from(reader, new Change(all, columns -> reached(input, change, state, columns)));
      } else if (among.test(table)) {
        IntervalSet stale = reached(input, change, state, ColumnSet.ALL);
        if (!stale.isEmpty()) {
          updates.add(new Update(reader, current -> current.staleAt(stale)));
        }
      }
    }

    /** The times at which some columns of a reader may differ. */
    private IntervalSet reached(Ref input, Change change, NodeState reader, ColumnSet columns) {
      Published table = reader.published().orElseThrow();
      Reading reading = table.imprint().reading(states.identity(input).name());
      IntervalSet differing = change.differing().apply(reading.behind(columns));
      // A lookup restates its readers only when all of it changes, so it must say so.
      boolean takesTimes =
          edges(table, input).stream().allMatch(edge -> edge.mode() == Edge.Mode.WINDOW)
              && (table.form() != Timing.Form.TABLE
                  || !change.times().overlaps(IntervalSet.UNDATED));
      return reader.affectedBy(
          input, takesTimes || differing.isEmpty() ? differing : change.times(), zone);
    }

    private boolean isSeenThrough(Published table) {
      return table.form() == Timing.Form.VIEW
          && !table.definition().isEmpty()
          && table.edges().stream().noneMatch(edge -> edge.mode() == Edge.Mode.COMPARED);
    }
  }
}
