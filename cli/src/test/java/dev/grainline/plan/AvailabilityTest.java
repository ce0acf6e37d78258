package dev.grainline.plan;

import static dev.grainline.plan.Scenario.COPY;
import static dev.grainline.plan.Scenario.EVENTS;
import static dev.grainline.plan.Scenario.LIVE;
import static dev.grainline.plan.Scenario.TOTAL;
import static dev.grainline.plan.Scenario.day;
import static dev.grainline.plan.Scenario.days;
import static dev.grainline.plan.Scenario.inJanuary;
import static dev.grainline.plan.Scenario.jan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.ledger.Update;
import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Where inputs cannot be read, with no database. */
class AvailabilityTest {
  private static final Optional<PartitionSize> DAILY = Optional.of(PartitionSize.DAY);
  private static final Ref A = Ref.model("a");
  private static final Ref B = Ref.model("b");

  private final Scenario s = new Scenario();

  @Test
  void aSourceIsReadyWhereItsSensorSaysAndEverywhereIfNoneIsAsked() {
    s.ready = days(1, 3).union(days(5, 6));
    assertThat(inJanuary(s.availability().notReady(EVENTS, DAILY)))
        .isEqualTo(day(4).union(days(7, 31)));
    assertThat(s.availability().notReady(EVENTS, Optional.empty())).isEqualTo(IntervalSet.EMPTY);
  }

  @Test
  void aPartitionedModelIsReadyWhereItIsBuiltAndClosed() {
    s.model("a", COPY + "source.events").built("a", days(1, 2).union(days(4, 6)));
    s.change("a", state -> state.withOpen(Optional.of(new Interval(jan(6), jan(6).plusHours(9)))));
    assertThat(inJanuary(s.availability().notReady(A, DAILY))).isEqualTo(day(3).union(days(6, 31)));
  }

  @Test
  void viewsPassOnWhatIsNotReadyAndNameItsCause() {
    s.model("a", "from: source.events").model("b", "from: ref.a");
    Availability availability = s.availability();
    assertThat(inJanuary(availability.notReady(B, DAILY))).isEqualTo(days(11, 31));
    assertThat(availability.cause(B, day(11), PartitionSize.DAY)).isEqualTo(EVENTS);
  }

  @Test
  void staleAndFailedTimesTroubleTheirWholePartitionsAndAViewOfThem() {
    s.model("a", COPY + "source.events").model("b", "from: ref.a");
    s.built("a", days(1, 9)).built("b", IntervalSet.ALL);
    assertThat(s.availability().troubled(B)).isEqualTo(IntervalSet.EMPTY);

    IntervalSet anHour = IntervalSet.of(new Interval(jan(3).plusHours(5), jan(3).plusHours(6)));
    s.change("a", state -> state.staleAt(anHour).withFailed(day(7)));
    assertThat(s.availability().troubled(A)).isEqualTo(day(3).union(day(7)));
    assertThat(s.availability().troubled(B)).isEqualTo(day(3).union(day(7)));
  }

  @Test
  void aSequentialModelIsTroubledFromItsFirstStalePartitionOn() {
    s.model("a", TOTAL + "source.events").built("a", days(1, 9));
    s.change("a", state -> state.staleAt(day(4)));
    assertThat(inJanuary(s.availability().troubled(A))).isEqualTo(days(4, 31));
  }

  @Test
  void aModelIsTroubledEverywhereIfUnbuiltHeldOrOfAnotherStructure() {
    s.model("a", COPY + "source.events");
    assertThat(s.availability().troubled(A)).isEqualTo(IntervalSet.ALL);

    Availability holding = s.built("a", days(1, 9)).availability();
    holding.hold(A);
    assertThat(holding.troubled(A)).isEqualTo(IntervalSet.ALL);
    assertThat(s.availability().troubled(A)).isEqualTo(IntervalSet.EMPTY);

    s.model("a", COPY + "source.events\npartition: month");
    assertThat(s.availability().troubled(A)).isEqualTo(IntervalSet.ALL);
  }

  @Test
  void aSourceIsTroubledWhereItsTestsFailed() {
    s.states.apply(List.of(new Update(EVENTS, state -> state.withFailed(day(2)))));
    assertThat(s.availability().troubled(EVENTS)).isEqualTo(day(2));
    assertThat(s.availability().troubled(LIVE)).isEqualTo(IntervalSet.EMPTY);
  }

  @Test
  void expiredRowsAreLostOnlyIfTheirSourceCannotBeReadAgain() {
    s.model("a", COPY + "source.events").model("b", COPY + "source.live");
    s.model("shown", "from: ref.b");
    for (String name : List.of("a", "b")) {
      s.built(name, days(1, 9)).change(name, state -> state.expiredAt(days(1, 2)));
    }
    Availability availability = s.availability();
    assertThat(availability.expired(A)).isEqualTo(days(1, 2));
    assertThat(availability.lost(A)).isEqualTo(IntervalSet.EMPTY);
    assertThat(availability.lost(B)).isEqualTo(days(1, 2));
    assertThat(availability.lost(Ref.model("shown"))).isEqualTo(days(1, 2));
  }

  @Test
  void aLongChainOfViewsIsAnsweredWithoutRecursion() {
    int last = 1_500;
    for (int i = 0; i <= last; i++) {
      s.model("v" + i, "from: " + (i == 0 ? "source.events" : "ref.v" + (i - 1)));
    }
    assertThat(inJanuary(s.availability().notReady(Ref.model("v" + last), DAILY)))
        .isEqualTo(days(11, 31));
  }
}
