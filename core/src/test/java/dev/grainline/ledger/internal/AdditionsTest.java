package dev.grainline.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdditionsTest {
  private static final Ref READER = Ref.model("reader");
  private static final Ref INPUT = Ref.source("events");

  @Test
  void anotherMarkCountsWhetherItComesBeforeOrAfter() {
    Update added = added(days(1, 6), days(5, 6));
    Update other = new Update(READER, state -> state.staleAt(days(2, 3)));
    for (List<Update> updates : List.of(List.of(added, other), List.of(other, added))) {
      States states = new States(Map.of());
      states.apply(updates);
      assertThat(states.additions(READER).stale()).isEqualTo(days(1, 2).union(days(3, 6)));
    }
  }

  @Test
  void whatWasStaleAlreadyHasAnotherCause() {
    States states = new States(Map.of(READER, NodeState.unbuilt("reader").staleAt(days(1, 3))));
    states.apply(List.of(added(days(1, 6), days(5, 6))));
    states.apply(List.of(added(days(4, 9), days(8, 9))));
    assertThat(states.additions(READER))
        .isEqualTo(new Additions.Cause(days(3, 9), Map.of(INPUT, days(5, 6).union(days(8, 9)))));
  }

  private static Update added(IntervalSet stale, IntervalSet times) {
    return Additions.marking(new Update(READER, state -> state.staleAt(stale)), INPUT, times);
  }

  private static IntervalSet days(int from, int to) {
    return IntervalSet.of(
        new Interval(LocalDateTime.of(2024, 1, from, 0, 0), LocalDateTime.of(2024, 1, to, 0, 0)));
  }
}
