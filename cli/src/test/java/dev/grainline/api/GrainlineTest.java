package dev.grainline.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import dev.grainline.api.Problem.Position;
import dev.grainline.api.Problem.Range;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.duckdb.DuckDbAdapter;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Row;
import dev.grainline.git.Provenance.Stamp;
import dev.grainline.git.TestRepository;
import dev.grainline.maintenance.History;
import dev.grainline.run.ModelResult;
import dev.grainline.run.Warehouse;
import dev.grainline.trino.TrinoAdapter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.ConnectionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GrainlineTest {
  private final TestProject p =
      new TestProject(TestEngine.DUCKDB)
          .events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 09:00:00,7,web")
          .model("visits", "{materialization: incremental, from: source.events}");

  @AfterEach
  void close() {
    p.close();
  }

  private Grainline open() {
    return Grainline.open(p.directory());
  }

  private static List<Object> column(Grainline project, String sql) {
    List<Object> values = new ArrayList<>();
    project.query(sql, row -> values.add(row.get(0)));
    return values;
  }

  private static Outcome refusal(Runnable call) {
    return catchThrowableOfType(GrainlineException.class, call::run).outcome();
  }

  @Test
  void givesProblemsAsDataWithThePartThatLoaded() {
    p.model("broken", "materialization: incremental\nfrom: ref.visit\n");
    p.write("models/reader.sql", "select * from {{ref.broken}}");
    p.model("listed", "materialization: view\nsql: select 1 as n\nowner:\n  - a\n  - b\n");
    Compilation compiled = open().compile();

    assertThat(compiled.models()).containsExactly("visits");
    assertThat(compiled.sources()).containsExactly("events");
    assertThat(compiled.sqlFolder()).isEmpty();
    assertThat(compiled.problems())
        .extracting(Problem::file)
        .containsExactly("models/broken.yml", "models/listed.yml");
    Problem first = compiled.problems().get(0);
    assertThat(first.range()).contains(new Range(new Position(2, 7), new Position(2, 16)));
    assertThat(first.message()).isEqualTo("there is no model \"visit\"");
    assertThat(first.fix()).contains("visits");
    assertThat(first.severity()).isEqualTo(Problem.Severity.ERROR);
    assertThat(compiled.problems().get(1).range())
        .contains(new Range(new Position(4, 3), new Position(5, 6)));

    assertThat(catchThrowableOfType(InvalidProjectException.class, open()::run).problems())
        .isEqualTo(compiled.problems());
    assertThat(
            refusal(
                () ->
                    Warehouse.open(
                        compiled.project().orElseThrow(),
                        Access.Mode.WRITE,
                        Duration.ZERO,
                        Clock.systemUTC())))
        .isEqualTo(Outcome.INVALID);
  }

  @Test
  void settingsThatCannotBeReadAreOneProblem() {
    p.write("grainline.yml", "name: [test\n");
    assertThat(open().check().problems()).singleElement().matches(each -> each.range().isPresent());
    p.delete("grainline.yml");
    assertThat(open().check().project()).isEmpty();
    assertThat(open().check().problems())
        .singleElement()
        .matches(each -> each.message().startsWith("there is no grainline.yml"));
  }

  @Test
  void plansRunsBackfillsAndTestsWithTheirOptions() {
    List<ModelResult> heard = new CopyOnWriteArrayList<>();
    Grainline project =
        open()
            .withListener(
                new ProgressListener() {
                  @Override
                  public void finished(ModelResult result) {
                    heard.add(result);
                  }
                });
    DayOrHour first = DayOrHour.parse("2024-01-01");
    assertThat(project.plan().steps()).singleElement().matches(step -> step.partitions() == 2);
    project.run(new RunOptions().through(first).threads(1));
    assertThat(column(project, "select amount from {{ref.visits}}")).containsExactly(5L);
    assertThat(project.status().models().get(0).missing().isEmpty()).isFalse();
    project.run();
    project.backfill(new BackfillOptions(first, first).select(Selection.of("visits")));
    assertThat(heard)
        .extracting(ModelResult::published)
        .containsExactly("2024-01-01", "2024-01-02", "2024-01-01");

    p.model(
        "visits",
        "{materialization: incremental, from: source.events, tests: [{expression: amount < 6}]}");
    assertThat(open().test().outcome()).isEqualTo(Outcome.FAILED);
    assertThat(open().test(new TestOptions().to(first)).outcome()).isEqualTo(Outcome.DONE);
  }

  @Test
  void twoProjectsRunAtOnce() {
    try (TestProject other = new TestProject(TestEngine.DUCKDB)) {
      other.settings("vars: {n: 1}").write("models/visits.sql", "select {{var.n}} as amount");
      Grainline one = open();
      Grainline two = Grainline.builder(other.directory()).var("n", "9").open();
      CompletableFuture<?> running = CompletableFuture.runAsync(one::run);
      two.run();
      running.join();
      assertThat(column(one, "select sum(amount) from {{ref.visits}}")).containsExactly(12L);
      assertThat(column(two, "select sum(amount) from {{ref.visits}}")).containsExactly(9L);
    }
  }

  @Test
  void aCallerGetsEnvironmentsAlertsAndLineageEvents() throws IOException {
    List<String> alerts = new CopyOnWriteArrayList<>();
    HttpServer hook =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hook.createContext(
        "/",
        exchange -> {
          alerts.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    hook.start();
    try {
      p.settings("alerts: {webhook: '${HOOK}'}\nopenlineage: {file: events.jsonl}");
      p.write("models/bad.sql", "select no_such_column");
      Grainline.Builder builder =
          Grainline.builder(p.directory())
              .environmentVariables(
                  Map.of("HOOK", "http://127.0.0.1:" + hook.getAddress().getPort()));
      assertThat(builder.open().run().outcome()).isEqualTo(Outcome.FAILED);
      assertThat(alerts).singleElement().asString().contains("bad");
      String events = p.read("events.jsonl");
      assertThat(events).contains("visits");

      p.model("visits", "{materialization: incremental, from: source.events, where: amount > 5}");
      Grainline edited = builder.open();
      assertThat(edited.inEnvironment("trial").run().outcome()).isEqualTo(Outcome.FAILED);
      String count = "select count(*) from {{ref.visits}}";
      assertThat(column(edited.inEnvironment("trial"), count)).containsExactly(1L);
      assertThat(column(edited, count)).containsExactly(2L);
      assertThat(alerts).hasSize(1);
      assertThat(p.read("events.jsonl")).isEqualTo(events);
    } finally {
      hook.stop(0);
    }
  }

  @Test
  void usesOnlyTheAdaptersThatItIsGiven() {
    Adapter given = new DuckDbAdapter();
    assertThat(
            Grainline.builder(p.directory())
                .adapters(List.of(given))
                .open()
                .project()
                .target()
                .adapter())
        .isSameAs(given);

    Grainline.Builder remote =
        Grainline.builder(p.directory()).adapters(List.of(new TrinoAdapter()));
    p.write("grainline.yml", "name: test\nstart: 2024-01-01\n");
    assertThat(remote.open().check().problems())
        .singleElement()
        .asString()
        .contains("add a target of type trino");
    p.settings("targets: {prod: {type: trino, url: 'jdbc:trino://localhost:1', catalog: c}}");
    assertThat(remote.open().check().problems()).singleElement().asString().contains("schema");
    p.settings(
        "targets: {prod: {type: trino, url: 'jdbc:trino://localhost:1', user: u, catalog: c, schema: s}}");
    Compilation compiled = remote.open().compile();
    assertThat(compiled.problems()).isEmpty();
    assertThat(compiled.sqlFolder().orElseThrow().resolve("visits.sql")).exists();
    assertThat(remote.adapters(List.of()).open().check().problems())
        .singleElement()
        .asString()
        .contains("there is no engine");
  }

  @Test
  void aTokenStopsARunAndTheNextContinues() {
    CancellationToken token = new CancellationToken();
    Grainline project = open();
    Grainline stopping =
        project
            .withCancellation(token)
            .withListener(
                new ProgressListener() {
                  @Override
                  public void started(String name, long partitions) {
                    token.cancel();
                  }
                });
    assertThat(stopping.run().outcome()).isEqualTo(Outcome.CANCELLED);
    assertThat(refusal(stopping::status)).isEqualTo(Outcome.CANCELLED);
    assertThat(project.run().outcome()).isEqualTo(Outcome.DONE);
    assertThat(column(project, "select count(*) from {{ref.visits}}")).containsExactly(2L);
  }

  @Test
  void aTokenStopsTheWaitForAnotherRun() {
    CancellationToken token = new CancellationToken();
    Grainline project = open();
    try (Warehouse held = project.openToWrite(Duration.ZERO)) {
      CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(token::cancel);
      RunOptions patient = new RunOptions().waitUpTo(Duration.ofMinutes(1));
      assertThat(refusal(() -> project.withCancellation(token).run(patient)))
          .isEqualTo(Outcome.CANCELLED);
      assertThat(Thread.interrupted()).isFalse();
    }
  }

  @Test
  void rowsArriveBeforeTheQueryEnds() {
    RuntimeException enough = new RuntimeException("enough");
    String failsAtLast = "select if(i < 3000000, i, error('the end')) from range(3000001) t(i)";
    assertThatThrownBy(
            () ->
                open()
                    .query(
                        failsAtLast,
                        row -> {
                          throw enough;
                        }))
        .isSameAs(enough);
  }

  @Test
  void aPublishIsDirtyIfWhatWasOpenedIsNotTheCommit() {
    TestRepository git = TestRepository.init(p.directory());
    git.commit();
    Grainline earlier = open();
    p.model("visits", "{materialization: incremental, from: source.events, where: amount > 5}");
    String head = git.commit();
    earlier.run();
    Grainline later = open();
    p.model("visits", "{materialization: incremental, from: source.events, where: amount > 6}");
    later.run();

    try (Warehouse warehouse = later.openToRead()) {
      assertThat(History.of(warehouse, later.project().models().get(0)))
          .extracting(publish -> publish.source().orElseThrow())
          .containsExactly(new Stamp(head, true), new Stamp(head, false));
    }
  }

  @Test
  void problemsAreOfTheTextThatWasOpened() {
    p.model("wrong", "materialization: view\nsql: select nope from {{source.events}}\n");
    List<Problem> before = open().check().problems();
    Grainline opened = open();
    p.model("wrong", "\n\n\nmaterialization: view\nsql: select 1 as n\n");
    assertThat(opened.check().problems()).isNotEmpty().isEqualTo(before);
  }

  @Test
  void aFailureOfTheHandlersOwnDatabaseComesOutAsItIs() {
    RuntimeException own = new ConnectionException(new SQLException("down"));
    RowHandler handler =
        row -> {
          throw own;
        };
    assertThatThrownBy(() -> open().query("SELECT 1", handler)).isSameAs(own);
  }

  @Test
  void aNumberTooLargeForALongIsNeverAnother() {
    List<Row> rows = new ArrayList<>();
    open()
        .query(
            "SELECT sum(n), sum(-n) // 2, 1e19::DOUBLE, -1.9, 2.5::DOUBLE"
                + " FROM (VALUES (9223372036854775807), (9223372036854775807)) t (n)",
            rows::add);
    Row row = rows.get(0);
    assertThatThrownBy(() -> row.number(0)).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> row.number(2)).isInstanceOf(ArithmeticException.class);
    assertThat(List.of(row.number(1), row.number(3), row.number(4)))
        .containsExactly(-Long.MAX_VALUE, -1L, 2L);
  }

  @Test
  void aStreamedQueryThatFailsSaysWhy() {
    for (int bad : List.of(5, 1_400_000)) {
      String sql =
          "select cast(if(i = " + bad + ", 'oops', '1') as bigint) from range(1500000) t(i)";
      assertThatThrownBy(() -> open().query(sql, row -> {})).hasMessageContaining("oops");
    }
  }
}
