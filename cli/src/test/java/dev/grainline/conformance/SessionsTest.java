package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Sessions that cross partitions, and that events extend, join, move and split. */
class SessionsTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String MODEL =
      """
      materialization: sessions
      from: source.events
      grain: [user_id]
      gap: 30 minutes
      columns: {spend: {agg: sum, of: amount}}
      """;
  private static final String READER = "materialization: incremental\nfrom: ref.visits";

  @Property(tries = 6)
  void equalsWalkingThroughEachEntitysEvents(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    boolean isHourly = trail.random().nextBoolean();
    int gap = List.of(30, 120, 9 * 60, 26 * 60).get(trail.random().nextInt(4));
    String input =
        RandomModels.pick(
            isHourly
                ? List.of("from: source.log")
                : List.of(
                    "from: source.log",
                    "time: at\nsql: select * from {{source.log}} l",
                    "from: source.log\ntime: t\nselect: {id: id, t: '\"at\"', amount: amount, tag: tag}"),
            trail.random());
    List<Event> events = trail.events(70, 3);
    TestProject p = trail.prepare(project(), "log");
    p.model(
        "visits",
        "materialization: sessions\n%s\ngrain: [id]\npartition: %s\ngap: %s minutes\n%s"
            .formatted(input, isHourly ? "hour" : "day", gap, Trail.columns("")));
    trail.build(p, "log", events);
    String columns = "ds, id, session_start, session_end, " + Trail.MEASURE_NAMES;
    assertThat(p.table("visits", columns)).isEqualTo(walk(trail, events, gap, isHourly));

    // Only a few go, so that the partitions that they reach are not stale for other reasons.
    for (int removed = 0; removed < 3; removed++) {
      events.remove(events.size() - 1);
    }
    trail.write(p, "log/early.csv", events);
    trail.write(p, "log/late.csv", List.of());
    p.call("run");
    assertThat(p.table("visits", columns)).isEqualTo(walk(trail, events, gap, isHourly));
  }

  private static List<List<Object>> walk(
      Trail trail, List<Event> events, int gap, boolean isHourly) {
    List<List<Event>> sessions = new ArrayList<>();
    Event last = null;
    for (Event event :
        events.stream().sorted(Comparator.comparing(Event::id).thenComparing(Event::at)).toList()) {
      if (last == null
          || last.id() != event.id()
          || Duration.between(last.at(), event.at()).toMinutes() > gap) {
        sessions.add(new ArrayList<>());
      }
      sessions.get(sessions.size() - 1).add(event);
      last = event;
    }
    return Rows.sorted(
        sessions.stream()
            .map(
                own ->
                    Trail.concat(
                        row(
                            trail.ds(own.get(0), isHourly),
                            own.get(0).id(),
                            trail.text(own.get(0)),
                            trail.text(own.get(own.size() - 1))),
                        Trail.aggregate(own)))
            .toList());
  }

  @Test
  void aDailyRunRewritesOnlyThePartitionsWhoseSessionsChange() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 23:50:00,1,web",
                "1,2024-01-02 00:20:00,2,web",
                "1,2024-01-02 01:10:00,4,web",
                "2,2024-01-03 23:45:00,8,web")
            .model("visits", MODEL)
            .model("reader", READER);
    p.call("run");
    assertThat(p.table("reader", "ds, spend"))
        .containsExactly(row(jan(1), 3), row(jan(2), 4), row(jan(3), 8));

    p.csv("events/b.csv", HEADER, "2,2024-01-04 23:45:00,16,web").call("run");
    assertThat(written(p)).containsOnly(1L);
    p.csv("events/c.csv", HEADER, "2,2024-01-05 00:15:00,32,web").call("run");
    assertThat(written(p)).containsOnly(2L);
    p.csv("events/late.csv", HEADER, "1,2024-01-02 00:45:00,64,web").call("run");
    assertThat(written(p)).containsOnly(2L);
    assertThat(p.table("reader", "ds, spend"))
        .containsExactly(row(jan(1), 71), row(jan(3), 8), row(jan(4), 48));
    p.call("run");
    assertThat(p.lastRun("visits").statements()).isZero();
  }

  private static List<Long> written(TestProject p) {
    return List.of(p.lastRun("visits").partitions(), p.lastRun("reader").partitions());
  }

  @Test
  void aSessionOfManyDaysIsExtendedSplitAndMoved() {
    TestProject p = daily(2, 9).model("visits", MODEL.replace("30 minutes", "1 day"));
    p.call("run", "--date", jan(3));
    assertThat(p.table("visits", "ds, spend")).containsExactly(row(jan(2), 8));

    p.csv("events/b.csv", HEADER, "1,2024-01-10 12:00:00,1,web").call("run", "--date", jan(3));
    assertThat(p.table("visits", "ds, spend")).containsExactly(row(jan(2), 9));

    p.call("run");
    p.write(
        "data/events/a.csv", p.read("data/events/a.csv").replace("1,2024-01-07", "2,2024-01-07"));
    p.call("run");
    assertThat(p.table("visits", "ds, spend", "user_id = 1"))
        .containsExactly(row(jan(2), 5), row(jan(8), 3));

    p.csv("events/c.csv", HEADER, "1,2024-01-01 12:00:00,1,web").call("run");
    assertThat(p.table("visits", "ds, spend", "user_id = 1"))
        .containsExactly(row(jan(1), 6), row(jan(8), 3));
    p.call("verify");
  }

  @Test
  void aSessionThatExpiredOrWasSetAsideIsFollowedToo() {
    String model = MODEL.replace("30 minutes", "1 day");
    TestProject p =
        daily(1, 6).model("visits", model + "retention: 2 days").model("reader", READER);
    p.model("long_ones", model + "tests: [{expression: spend > 6, severity: quarantine}]");
    p.call("run");
    assertThat(p.table("visits", "spend")).isEmpty();
    assertThat(p.table("long_ones", "spend")).isEmpty();

    p.csv("events/b.csv", HEADER, "1,2024-01-07 12:00:00,1,web").call("run");
    assertThat(p.table("reader", "ds, spend")).containsExactly(row(jan(1), 7));
    assertThat(p.table("long_ones", "ds, spend")).containsExactly(row(jan(1), 7));
  }

  @Test
  void refusesWhatCannotBeASession() {
    TestProject p = daily(1, 1).source("lookup", "path: data/events/a.csv");
    p.model("a", MODEL.replace("source.events", "source.lookup"));
    p.model("b", MODEL.replace("30 minutes", "1 month"));
    p.model("c", MODEL.replace("[user_id]", "[user_id, session_start]"));
    p.model("d", MODEL.replace("spend", "session_end"));
    p.fails(2, "compile")
        .says(
            "the input has no time",
            "not a fixed length",
            "and so not \"session_start\"",
            "\"session_end\" is the time of an event");
  }

  /** One user, seen at noon on each of these days. */
  private TestProject daily(int first, int last) {
    return project()
        .events(
            IntStream.rangeClosed(first, last)
                .mapToObj(day -> "1," + jan(day) + " 12:00:00,1,web")
                .toArray(String[]::new));
  }
}
