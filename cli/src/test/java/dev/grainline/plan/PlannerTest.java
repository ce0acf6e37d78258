package dev.grainline.plan;

import static dev.grainline.plan.Scenario.COPY;
import static dev.grainline.plan.Scenario.EVENTS;
import static dev.grainline.plan.Scenario.TOTAL;
import static dev.grainline.plan.Scenario.day;
import static dev.grainline.plan.Scenario.days;
import static dev.grainline.plan.Scenario.jan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.ledger.NodeState;
import dev.grainline.model.Ref;
import dev.grainline.project.Unit;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is computed for one unit, with no database. The source is ready through the 10th. */
class PlannerTest {
  private static final IntervalSet NONE = IntervalSet.EMPTY;
  private static final Want ALL = new Want(IntervalSet.ALL, IntervalSet.ALL, NONE, NONE, true);
  private static final String LOOKING_BACK =
      "materialization: incremental\nreads: {ref.a: {lookback: 2 days}}\nsql: select 1 as n from {{ref.a}} t";

  private final Scenario s = new Scenario();

  @Test
  void missingPartitionsAreBuiltAsFarAsTheSourceIsReady() {
    Work work = plan(s.model("a", COPY + "source.events").built("a", days(1, 4)), "a", ALL);
    assertThat(work.ranges()).isEqualTo(days(5, 10));
    assertThat(work.obstacles()).containsExactly(obstacle(Obstacle.Cause.NOT_READY, EVENTS, 11));
  }

  @Test
  void aPartitionWithNoInputWaitsForTheClockToCloseIt() {
    s.model("a", "materialization: incremental\nsql: select 1 as n").now = jan(4).plusHours(23);
    assertThat(plan(s, "a", ALL).ranges()).isEqualTo(days(1, 3));
  }

  @Test
  void aStalePartitionWaitsForNoSensor() {
    s.model("a", COPY + "source.events").built("a", days(1, 15));
    s.change("a", state -> state.staleAt(day(2).union(day(14))));
    assertThat(plan(s, "a", ALL).ranges()).isEqualTo(day(2).union(day(14)));
  }

  @Test
  void onlyWhatIsWantedIsPlannedUnlessASequenceNeedsMore() {
    Want theFifth = new Want(day(5), NONE, day(5), NONE, true);
    s.model("a", COPY + "source.events").model("total", TOTAL + "source.events");
    s.built("a", days(1, 2)).built("total", days(1, 2));
    assertThat(plan(s, "a", theFifth).ranges()).isEqualTo(day(5));
    assertThat(plan(s, "total", theFifth).ranges()).isEqualTo(days(3, 5));
  }

  @Test
  void aFailedInputHoldsBackEachPartitionThatLooksAtIt() {
    s.model("a", COPY + "source.events").model("b", LOOKING_BACK).built("a", days(1, 10));
    Work work = plan(s.change("a", state -> state.withFailed(day(4))), "b", ALL);
    assertThat(work.ranges()).isEqualTo(days(1, 3).union(days(7, 10)));
    assertThat(work.obstacles()).contains(obstacle(Obstacle.Cause.TROUBLED, Ref.model("a"), 4));
  }

  @Test
  void anUnbuiltInputIsAbsentAndATroubledOneStopsATableButNoView() {
    s.model("a", COPY + "source.events").model("b", COPY + "ref.a").model("view", "from: ref.a");
    s.model("whole", "materialization: table\nfrom: ref.a");
    assertThat(planner(s).absentInput(s.unit("b"))).contains(Ref.model("a"));
    assertThat(planner(s).troubledInput(s.unit("view"))).contains(Ref.model("a"));

    s.built("a", days(1, 10)).change("a", state -> state.withFailed(day(4)));
    assertThat(planner(s).absentInput(s.unit("b"))).isEmpty();
    assertThat(planner(s).troubledInput(s.unit("view"))).isEmpty();
    assertThat(planner(s).troubledInput(s.unit("whole"))).contains(Ref.model("a"));
  }

  @Test
  void aGroupComputesWhatAnyMemberLacks() {
    String member = COPY + "source.events\npublish_group: both";
    s.model("a", member).model("b", member).built("a", days(1, 10)).built("b", days(1, 8));
    s.change("a", state -> state.staleAt(day(2)));
    assertThat(plan(s, "a", ALL).ranges()).isEqualTo(day(2).union(days(9, 10)));
  }

  @Test
  void anExpiredInputIsRevivedBeforeItsReaderIsComputed() {
    Work work = plan(staleOverExpired("source.events"), "b", ALL);
    assertThat(work.ranges()).isEqualTo(day(8));
    assertThat(work.revivals()).containsExactly(new Revival(Ref.model("a"), day(2)));
    assertThat(work.kept()).isEqualTo(NONE);
  }

  @Test
  void aStalePartitionIsKeptIfItsInputIsGoneForGood() {
    Work work = plan(staleOverExpired("source.live"), "b", ALL);
    assertThat(work.ranges()).isEqualTo(day(8));
    assertThat(work.revivals()).isEmpty();
    assertThat(work.kept()).isEqualTo(day(2));
    assertThat(planner(s).recomputable(s.node("b"), s.states.get(Ref.model("b"))))
        .isEqualTo(days(4, 7).union(days(9, 10)));
  }

  @Test
  void aPartialModelBuildsItsOpenPartitionOnceItHasBegun() {
    s.model("a", COPY + "source.events\npartial: true").built("a", days(1, 10));
    s.now = jan(11).minusHours(1);
    assertThat(plan(s, "a", ALL).ranges()).isEqualTo(NONE);

    s.now = jan(11).plusHours(1);
    Work work = plan(s, "a", ALL);
    assertThat(work.ranges()).isEqualTo(day(11));
    assertThat(work.open().map(Interval::start)).contains(jan(11));
  }

  @Test
  void rangesAreThoseOfADayByDayWalk() {
    s.model("a", COPY + "source.events").model("b", LOOKING_BACK).model("total", TOTAL + "ref.a");
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      IntervalSet there = where(day -> random.nextInt(12) > 0);
      IntervalSet failed = where(day -> random.nextInt(12) == 0);
      IntervalSet built = where(day -> random.nextBoolean());
      IntervalSet stale = where(day -> random.nextInt(3) == 0).intersect(built);
      int end = random.nextInt(12);
      IntervalSet sequence = where(day -> day <= end);
      for (String name : List.of("a", "b", "total")) {
        s.change(name, unused -> NodeState.unbuilt(name));
      }
      s.built("a", there).change("a", state -> state.withFailed(failed));
      s.built("b", built).change("b", state -> state.staleAt(stale));
      s.built("total", sequence).change("total", state -> state.staleAt(stale.intersect(sequence)));

      IntPredicate isReadable = day -> day < 1 || there.minus(failed).covers(day(day));
      assertThat(plan(s, "b", ALL).ranges())
          .as("seed %d", seed)
          .isEqualTo(
              where(
                  day ->
                      !built.minus(stale).covers(day(day))
                          && IntStream.rangeClosed(day - 2, day).allMatch(isReadable)));

      int first = 1;
      while (sequence.minus(stale).covers(day(first))) {
        first++;
      }
      int from = first;
      assertThat(plan(s, "total", ALL).ranges())
          .as("seed %d", seed)
          .isEqualTo(
              where(day -> day >= from && IntStream.rangeClosed(from, day).allMatch(isReadable)));
    }
  }

  /** The first three days of {@code a} have expired, and its reader is stale on two days. */
  private Scenario staleOverExpired(String source) {
    s.model("a", COPY + source + "\nretention: 6 days").model("b", COPY + "ref.a");
    s.built("a", days(1, 10)).change("a", state -> state.expiredAt(days(1, 3)));
    return s.built("b", days(1, 10)).change("b", state -> state.staleAt(day(2).union(day(8))));
  }

  private static IntervalSet where(IntPredicate isIn) {
    return IntStream.rangeClosed(1, 12)
        .filter(isIn)
        .mapToObj(Scenario::day)
        .reduce(NONE, IntervalSet::union);
  }

  private static Obstacle obstacle(Obstacle.Cause cause, Ref input, int day) {
    return new Obstacle(cause, Optional.of(input), new Interval(jan(day), jan(day + 1)));
  }

  private static Planner planner(Scenario s) {
    return new Planner(s.project(), s.availability(), s.now);
  }

  private static Work plan(Scenario s, String model, Want want) {
    Unit unit = s.unit(model);
    return planner(s).plan(unit, s.statesOf(unit), want, NONE);
  }
}
