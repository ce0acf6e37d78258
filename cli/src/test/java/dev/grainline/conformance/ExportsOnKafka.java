package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.api.Grainline;
import dev.grainline.cli.Main;
import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.project.Project;
import dev.grainline.spi.Sink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Exports to a real broker, as a {@code read_committed} consumer sees them. {@code -Pkafka} runs
 * it.
 */
class ExportsOnKafka extends Conformance {
  private static final String CURRENT =
      "materialization: scd1\nfrom: source.events\ngrain: [user_id]\nfeed: changes\n";
  private static final String FIRST = "1,2024-01-01 10:00:00,5,ios";

  private static Broker broker;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    broker = new Broker(folder);
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  /** {@code -Dgrainline.histories=200} plays more, from {@code -Dgrainline.seed}. */
  @Test
  void everyHistoryLeavesTheConsumerWithTheTables() throws Exception {
    int first = Integer.getInteger("grainline.seed", 200);
    for (int seed = first; seed < first + Integer.getInteger("grainline.histories", 4); seed++) {
      new RandomHistory(seed, project(), Faults.Mode.UNGUARDED, seed % 3 == 0 ? 4 : 1)
          .exportingTo(broker.topic("history" + seed, seed % 3 + 1))
          .check(project());
      removeProjects();
    }
  }

  /** One of these kills falls between the broker's commit and the ledger's record of it. */
  @Test
  void aKillAtAnyStatementNeitherLosesNorRepeatsABody() throws Exception {
    Outlet topic = broker.topic("kills", 2);
    TestProject p = project().settings(topic.settings()).events(FIRST);
    p.model(
        "all_events",
        "materialization: table\nfrom: source.events\ngrain: [user_id]" + topic.key());
    try (Driver driver = new Driver(p, Faults.Mode.UNGUARDED)) {
      driver.catchUp();
      topic.subscriber().catchUp();
      int unrecorded = 0;
      boolean isKilled = true;
      for (int killAt = 0; isKilled; killAt++) {
        p.events("1,2024-01-01 10:00:00," + (100 + killAt) + ",ios");
        isKilled = driver.run(Driver::everything, killAt).outcome().isEmpty();
        int sent = topic.subscriber().catchUp().size();
        unrecorded += isKilled ? sent : 0;
        driver.catchUp();
        assertThat(sent + topic.subscriber().catchUp().size()).as("at %s", killAt).isEqualTo(1);
        assertThat(topic.subscriber().rows("all_events"))
            .isEqualTo(driver.json(name -> true).get("all_events"));
      }
      assertThat(unrecorded).isPositive();
    }
  }

  /** The body is larger than the heap. */
  @Test
  void aProcessThatDiesInMidBodyLeavesNothingToBeSeen() throws Exception {
    Outlet topic = broker.topic("large", 2);
    TestProject p = project().settings(topic.settings());
    p.model(
        "wide",
        "materialization: table\ngrain: [id]\nsql: select i as id, repeat('x', 5000) || i as text from range(20000) t (i)"
            + topic.key());
    Process run = start(p, "-Xmx96m");
    try {
      while (broker.written("large") == 0) {
        assertThat(run.isAlive()).as(p.read("output.txt")).isTrue();
        Thread.sleep(20);
      }
    } finally {
      run.destroyForcibly().waitFor();
    }
    assertThat(broker.written("large")).isLessThan(20_000);
    assertThat(start(p, "-Xmx96m").waitFor()).as(p.read("output.txt")).isZero();
    assertThat(topic.subscriber().catchUp())
        .singleElement()
        .matches(body -> body.events().size() == 20_000);
  }

  @Test
  void aStaleProducerIsFenced() throws Exception {
    Outlet topic = broker.topic("fenced", 1);
    TestProject p =
        project().settings(topic.settings()).events(FIRST).model("now", CURRENT + topic.key());
    Project project = Grainline.open(p.directory()).project();
    Connection bus = project.exports(project.models().get(0)).get(0).connection().orElseThrow();
    Sink sink = (Sink) bus.type();
    String end = "{\"status\":\"END\",\"id\":\"one\"}";
    try (Sink.Channel stale = sink.open(bus.settings().get(), "fenced", "same");
        Sink.Channel fresh = sink.open(bus.settings().get(), "fenced", "same");
        Sink.Channel late = sink.open(bus.settings().get(), "fenced", "same")) {
      assertThat(stale.begin("one", 1)).isTrue();
      stale.event("{}", "{\"key\":{},\"transaction\":{\"id\":\"stale\"}}");
      assertThat(fresh.begin("one", 1)).isTrue();
      assertThatThrownBy(() -> stale.commit(end))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("another run has taken over");
      fresh.commit(end);
      assertThat(late.begin("one", 1)).isFalse();
    }
    assertThat(broker.bodies("fenced")).containsExactly(end);
  }

  @Test
  void aRowThatIsTooLargeIsRefusedWithItsFix() throws Exception {
    Outlet topic = broker.topic("limits", 1);
    TestProject p =
        project()
            .settings(topic.settings().replace("}}", ", properties: {max.request.size: 5000}}}"));
    p.events(FIRST, "2,2024-01-01 11:00:00,5," + "x".repeat(6000))
        .model("now", CURRENT + topic.key());
    p.fails(1, "run").says("cannot export to limits", "max.request.size");
    assertThat(topic.subscriber().catchUp()).isEmpty();
    p.settings(topic.settings()).call("export");
    assertThat(topic.subscriber().holds(p, "now")).hasSize(1);

    // This one is past the topic's own limit.
    p.settings(topic.settings().replace("}}", ", properties: {max.request.size: 5000000}}}"));
    p.events(FIRST, "2,2024-01-01 11:00:00,5," + "x".repeat(1_100_000))
        .fails(1, "run")
        .says("max.message.bytes");
    assertThat(topic.subscriber().catchUp()).isEmpty();
  }

  @Test
  void aBrokerThatIsDownLeavesABacklog() throws Exception {
    Outlet topic = broker.topic("later", 1);
    String impatient = topic.settings().replace("}}", ", properties: {max.block.ms: 1000}}}");
    TestProject p = project().events(FIRST).model("now", CURRENT + topic.key());
    p.settings(impatient.replace(broker.address(), Broker.freeAddress()));
    p.fails(1, "run").says("cannot export to later", "check that the broker is up");
    p.call("status").says("export backlog of now to bus:later: 1 body, 1 row");
    p.settings(topic.settings()).call("run");
    topic.subscriber().holds(p, "now");
    p.settings(impatient).model("now", CURRENT + topic.key().replace("later", "misspelt"));
    p.fails(1, "run").says("cannot export to misspelt");
  }

  @Test
  void theClientIsLoadedOnlyToSend() throws Exception {
    Outlet topic = broker.topic("unused", 1);
    TestProject p =
        project().settings(topic.settings()).events(FIRST).model("now", CURRENT + topic.key());
    p.call("run");
    assertThat(start(p, "-verbose:class").waitFor()).isZero();
    List<String> loaded = Files.readAllLines(p.directory().resolve("output.txt"));
    assertThat(loaded)
        .anyMatch(line -> line.contains(" dev.grainline.kafka."))
        .noneMatch(line -> line.contains(" org.apache.kafka."));
  }

  /** Starts {@code grainline run} as a process. */
  private static Process start(TestProject p, String option) throws IOException {
    return new ProcessBuilder(
            Broker.JAVA,
            option,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "run")
        .directory(p.directory().toFile())
        .redirectErrorStream(true)
        .redirectOutput(p.directory().resolve("output.txt").toFile())
        .start();
  }
}
