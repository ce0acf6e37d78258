package dev.grainline.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.engine.Access;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What one ledger records is what the next one reads, on a real engine and with no run. */
class LedgerTest extends Conformance {
  private static final Ref A = Ref.model("a");
  private static final Ref B = Ref.model("b");
  private static final Instant NOW = Instant.parse("2024-02-01T06:00:00.123Z");

  private Project project;
  private Places places;
  private Engine engine;
  private Session session;

  @BeforeEach
  void connect() {
    project =
        Project.load(
            project(TestEngine.DUCKDB)
                .events("1,2024-01-01 09:00:00,1,web")
                .model(
                    "a",
                    "materialization: incremental\nreads: {source.events: {lookback: 2 days}}\nsql: select 1 as n from {{source.events}} e")
                .directory(),
            new LoadOptions(Optional.empty(), Map.of(), Map.of()));
    places = project.places();
    engine =
        project
            .target()
            .open(
                new Access(
                    Access.Mode.SCRATCH,
                    project.directory(),
                    project.zone(),
                    places,
                    "test",
                    Duration.ZERO));
    session = engine.session("test", statement -> {});
  }

  @AfterEach
  void disconnect() {
    session.close();
    engine.close();
  }

  @Test
  void aReaderOfNoLedgerFindsNothingAndMakesNone() {
    Ledger ledger = new Ledger(session, places, "reader", Clock.systemUTC(), false);
    assertThat(ledger.states().all()).isEmpty();
    assertThat(ledger.entries(session, Entry.PUBLISH, Optional.empty())).isEmpty();
    assertThat(session.columns(places.internal("ledger"))).isEmpty();
  }

  @Test
  void everyPartOfAStateIsReadBack() {
    ModelNode model = project.models().get(0);
    NodeState state =
        NodeState.unbuilt("former_name")
            .with(Edit.published(model, project.table(model), "n int", new States(Map.of())))
            .cleaned(days(1, 3).union(days(5, 9)), Optional.of(days(9, 9).intervals().get(0)))
            .staleAt(days(2, 2))
            .withFailed(IntervalSet.of(Interval.from(days(6, 6).start())))
            .expiredAt(days(1, 1))
            .withTests("it's a hash");
    open("first").record(session, List.of(new Update(A, unused -> state)), List.of());
    assertThat(open("second").states().all()).isEqualTo(Map.of(A, state));
  }

  @Test
  void theLastStateCountsAcrossRunsAndAForgottenOneIsGone() {
    open("first").record(session, List.of(built(A, 1), built(B, 1)), List.of());
    open("second").record(session, List.of(built(A, 2), Update.forget(B)), List.of());
    Ledger third = open("third");
    assertThat(third.states().all()).containsOnlyKeys(A);
    assertThat(third.states().get(A).built()).isEqualTo(days(1, 2));
    assertThat(third.stateApartFrom(session, A, Set.of("second")).map(NodeState::built))
        .contains(days(1, 1));
    assertThat(third.stateApartFrom(session, A, Set.of("first", "second"))).isEmpty();
  }

  @Test
  void entriesComeOldestFirstAndAPublishHoldsTheStateItLedTo() {
    open("first")
        .record(
            session, List.of(built(A, 1)), List.of(entry(Entry.PUBLISH, A), entry(Entry.TESTS, A)));
    Ledger ledger = open("second");
    ledger.record(
        session, List.of(built(A, 2)), List.of(entry(Entry.PUBLISH, B), entry(Entry.PUBLISH, A)));

    List<Entry.Recorded> publishes = ledger.entries(session, Entry.PUBLISH, Optional.of(A));
    assertThat(publishes).extracting(Entry.Recorded::runId).containsExactly("first", "second");
    assertThat(publishes).extracting(Entry.Recorded::at).containsOnly(NOW);
    assertThat(publishes)
        .extracting(each -> each.state().orElseThrow().built())
        .containsExactly(days(1, 1), days(1, 2));
    assertThat(ledger.entries(session, Entry.PUBLISH, Optional.empty()))
        .extracting(each -> each.entry().node())
        .containsExactly(A, B, A);
  }

  @Test
  void whatAPublicationMakesTrueIsBelievedOnlyIfItCommits() {
    Ledger ledger = open("first");
    try (Publication publication = session.begin()) {
      ledger.commit(session, publication, List.of(built(A, 1)), List.of());
    }
    try (Publication publication = session.begin()) {
      assertThatThrownBy(() -> ledger.commit(session, refusing(), List.of(built(A, 2)), List.of()))
          .hasMessage("refused");
    }
    assertThat(ledger.states().get(A).built()).isEqualTo(days(1, 1));
    assertThat(open("second").states().all()).isEqualTo(ledger.states().all());
  }

  @Test
  void marksFromFourThreadsAreAllKept() {
    Ledger ledger = open("first");
    IntStream.range(0, 4)
        .mapToObj(
            thread ->
                CompletableFuture.runAsync(
                    () -> markEveryFourthDay(ledger, 1 + thread), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(ledger.states().get(A).stale()).isEqualTo(days(1, 28));
    assertThat(open("second").states().all()).isEqualTo(ledger.states().all());
  }

  @Test
  void aRewriteKeepsStatesErasuresAndTheLatestHistory() {
    open("first")
        .record(session, List.of(built(A, 1), built(B, 2)), List.of(entry(Entry.ERASE, A)));
    String table = places.internal("ledger").sql();
    session.execute(
        "INSERT INTO "
            + table
            + " SELECT 100 + i, 'old', TIMESTAMP '2024-01-01', 'publish', 'ref.a', '{}' FROM range(20400) t(i)");
    Ledger atTheLimit = open("second");
    atTheLimit.compactIfLarge(() -> session);
    assertThat(session.query("SELECT count(*) FROM " + table).get(0).number(0))
        .isGreaterThan(20_400);

    atTheLimit.record(session, List.of(), List.of(entry(Entry.PUBLISH, A)));
    open("third").compactIfLarge(() -> session);
    Ledger rewritten = open("fourth");
    assertThat(rewritten.states().all()).hasSize(2).isEqualTo(atTheLimit.states().all());
    assertThat(rewritten.entries(session, Entry.ERASE, Optional.empty())).hasSize(1);
    assertThat(rewritten.entries(session, Entry.PUBLISH, Optional.of(A)))
        .hasSize(400)
        .last()
        .returns("second", Entry.Recorded::runId);
  }

  /** The bodies are spelled out, since they are part of format 2. */
  @Test
  void noticesCountUntilAHolderHasTakenThemIn() {
    ModelNode model = project.models().get(0);
    Published table = Edit.published(model, project.table(model), "n int", new States(Map.of()));
    open("reader")
        .record(
            session,
            List.of(
                built(A, 1), built(A, 4), built(A, 9), new Update(A, state -> state.with(table))),
            List.of());
    session.execute(
        """
        INSERT INTO %s VALUES
          (1, 'writer', TIMESTAMP '2024-01-01', 'change', 'source.events@writer@0',
            '{"times": ["2024-01-02T00:00/2024-01-03T00:00"], "readers": ["reader"], "zone": "UTC"}'),
          (2, 'writer', TIMESTAMP '2024-01-01', 'mark', 'ref.a@writer@1',
            '{"base": "another", "state": {}, "stale": ["2024-01-08T00:00/2024-01-10T00:00"], "retests": false}')"""
            .formatted(places.internal("ledger").sql()));

    Ledger holder = open("holder");
    assertThat(holder.states().get(A).stale()).isEqualTo(days(4, 4).union(days(9, 9)));
    holder.record(session, List.of(built(A, 4), built(A, 9)), List.of());
    assertThat(open("later").states().get(A).stale()).isEqualTo(IntervalSet.EMPTY);
  }

  @Test
  void aNewerOrUnreadableFormatIsRefused() {
    open("first");
    for (String format : List.of(Integer.toString(Ledger.FORMAT + 1), "1.5")) {
      session.execute(
          "UPDATE %s SET body = '%s'".formatted(places.internal("ledger").sql(), format));
      assertThatThrownBy(() -> open("second")).hasMessageContaining("has format " + format);
    }
  }

  private void markEveryFourthDay(Ledger ledger, int first) {
    try (Session own = engine.session("marker", statement -> {})) {
      for (int day = first; day <= 28; day += 4) {
        IntervalSet times = days(day, day);
        ledger.record(own, List.of(new Update(A, state -> state.staleAt(times))), List.of());
      }
    }
  }

  /** A publication whose commit fails, as when the disk is full. */
  private static Publication refusing() {
    return (Publication)
        Proxy.newProxyInstance(
            Publication.class.getClassLoader(),
            new Class<?>[] {Publication.class},
            (proxy, method, args) -> {
              throw new IllegalStateException("refused");
            });
  }

  /** The clock is not in UTC, which the ledger's times are. */
  private Ledger open(String runId) {
    return new Ledger(session, places, runId, Clock.fixed(NOW, ZoneId.of("Asia/Tokyo")), true);
  }

  private static Update built(Ref ref, int day) {
    return new Update(ref, state -> state.cleaned(days(day, day), Optional.empty()));
  }

  private static Entry entry(String kind, Ref ref) {
    return new Entry(kind, ref, new JsonObject());
  }

  private static IntervalSet days(int first, int last) {
    LocalDateTime start = LocalDateTime.of(2024, 1, first, 0, 0);
    return IntervalSet.of(new Interval(start, start.withDayOfMonth(last + 1)));
  }
}
