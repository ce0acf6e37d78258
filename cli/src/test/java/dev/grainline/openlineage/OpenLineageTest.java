package dev.grainline.openlineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OpenLineageTest extends Conformance {
  private TestProject shop(String settings) {
    return project()
        .settings("openlineage: " + settings)
        .events("1,2024-01-01 10:00:00,5,ios")
        .model(
            "cents",
            """
            materialization: incremental
            from: source.events
            description: In cents.
            select: {cents: amount * 100}
            columns: {cents: {tests: [not_null]}}
            """);
  }

  @Test
  void describesARunInAFile() {
    TestProject p = shop("{file: out/events.jsonl, database: lake}");
    p.model(
        "small",
        "materialization: table\nfrom: ref.cents\ncolumns: {cents: {tests: [{range: {max: 1}}]}}");
    p.fails(1, "run");
    Map<String, RunEvent> events = new LinkedHashMap<>();
    for (RunEvent event : Events.readAll(p.read("out/events.jsonl"))) {
      assertThat(events.put(event.getJob().getName() + " " + event.getEventType(), event)).isNull();
    }
    assertThat(events.keySet())
        .containsExactly(
            "test START",
            "test.cents START",
            "test.small START",
            "test.cents COMPLETE",
            "test.small FAIL",
            "test.cents.tests START",
            "test.cents.tests COMPLETE",
            "test.small.tests START",
            "test.small.tests FAIL",
            "test FAIL");
    RunEvent built = events.get("test.cents COMPLETE");
    assertThat(built.getRun().getRunId())
        .isEqualTo(events.get("test.cents START").getRun().getRunId());
    assertThat(built.getRun().getFacets().getParent().getRun().getRunId())
        .isEqualTo(events.get("test START").getRun().getRunId());
    OpenLineage.OutputDataset table = built.getOutputs().get(0);
    assertThat(table.getName()).isEqualTo("lake." + p.schema() + ".cents");
    assertThat(table.getOutputFacets().getOutputStatistics().getRowCount()).isEqualTo(1);
    assertThat(table.getFacets().getDocumentation().getDescription()).isEqualTo("In cents.");
    assertThat(table.getFacets().getSchema().getFields())
        .extracting(field -> field.getName() + " " + field.getType())
        .containsExactly("cents int", "seen_at timestamp", "ds date");
    assertThat(
            table
                .getFacets()
                .getColumnLineage()
                .getFields()
                .getAdditionalProperties()
                .get("cents")
                .getInputFields())
        .extracting(input -> input.getNamespace() + " " + input.getName() + " " + input.getField())
        .containsExactly("file data/events/*.csv amount");
    assertThat(events.get("test.small FAIL").getRun().getFacets().getErrorMessage().getMessage())
        .contains("range");
    assertThat(
            events
                .get("test.small.tests FAIL")
                .getInputs()
                .get(0)
                .getInputFacets()
                .getDataQualityAssertions()
                .getAssertions())
        .extracting(assertion -> assertion.getColumn() + " " + assertion.getSuccess())
        .containsExactly("cents false");
  }

  @Test
  void postsEventsAndOutlivesItsEndpoint() throws IOException {
    List<String> received = new CopyOnWriteArrayList<>();
    List<String> bodies = new CopyOnWriteArrayList<>();
    AtomicInteger status = new AtomicInteger(201);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/lineage",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          bodies.add(body);
          received.add(
              exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + OpenLineageClientUtils.runEventFromJson(body).getEventType());
          if (status.get() > 0) {
            exchange.sendResponseHeaders(status.get(), -1);
          }
          exchange.close();
        });
    server.start();
    try {
      TestProject p = shop("{url: \"${ADDRESS}\", token: \"${KEY}\"}");
      p.env("ADDRESS", "http://127.0.0.1:" + server.getAddress().getPort() + "/lineage");
      p.call("run").says("environment variable KEY");
      assertThat(received).isEmpty();

      p.env("KEY", "sesame").call("run");
      assertThat(received).containsExactly("Bearer sesame START", "Bearer sesame COMPLETE");

      status.set(500);
      assertThat(p.call("run").err()).contains("answered 500").doesNotContain("sesame");
      assertThat(received).hasSize(3);
      status.set(0);
      assertThat(p.call("run").err()).contains("cannot be reached").doesNotContain("sesame");
      assertThat(p.env("KEY", "ses\name").call("run").err())
          .contains("malformed")
          .doesNotContain("Bearer");
    } finally {
      server.stop(0);
    }
    bodies.forEach(Events::read);
  }

  /** The files, assertions and row counts that a run tells of. */
  private static List<String> told(TestProject p) {
    p.model(
        "seen",
        "materialization: view\nfrom: ref.cents\ntests: [{expression: cents > 0, name: paid}]");
    p.call("run");
    List<String> told = new ArrayList<>();
    for (RunEvent event : Events.readAll(p.read("events.jsonl"))) {
      for (OpenLineage.InputDataset input : event.getInputs()) {
        if (input.getNamespace().equals("file")) {
          told.add(input.getName());
        } else if (input.getInputFacets() != null) {
          input.getInputFacets().getDataQualityAssertions().getAssertions().stream()
              .map(test -> test.getAssertion() + " named " + test.getName())
              .forEach(told::add);
        }
      }
      event.getOutputs().stream()
          .filter(output -> output.getOutputFacets() != null)
          .forEach(output -> told.add("rows of " + event.getJob().getName()));
    }
    return told;
  }

  @Test
  void theStandardSpellingsAreAskedFor() {
    assertThat(told(shop("{file: events.jsonl}")))
        .containsOnly(
            "data/events/*.csv",
            "not_null(cents) named not_null(cents)",
            "paid named paid",
            "rows of test.cents");
    TestProject p = shop("{file: events.jsonl, standard: true}");
    assertThat(told(p))
        .containsOnly(
            p.directory() + "/data/events/*.csv",
            "not_null named not_null(cents)",
            "expression named paid",
            "rows of test.cents");
  }

  @Test
  void theSpecificationsSchemasNoticeDamage() {
    assumeTrue(Specification.GIVEN.isPresent(), "needs -Dgrainline.openlineage");
    TestProject p = shop("{file: events.jsonl}");
    p.call("run");
    String all = "[" + String.join(",", p.read("events.jsonl").lines().toList()) + "]";
    Specification specification = Specification.GIVEN.orElseThrow();
    specification.check(all);
    for (String key : List.of("runId", "field", "assertion")) {
      assertThatThrownBy(() -> specification.check(all.replace('"' + key + '"', "\"other\"")), key)
          .isInstanceOf(AssertionError.class);
    }
  }

  @Test
  void anEmptyNamespaceIsTheDefault() {
    TestProject p = shop("{file: events.jsonl, namespace: \"${TEAM:-}\"}");
    p.call("run");
    assertThat(Events.readAll(p.read("events.jsonl")))
        .extracting(event -> event.getJob().getNamespace())
        .containsOnly("grainline");
  }

  @Test
  void aQuotedNameIsNotTakenForATag() {
    TestProject p = shop("{file: events.jsonl}");
    p.write(
        "models/named.sql",
        "with \"source.rows\" as (select cents from {{ref.cents}} c) select cents from \"source.rows\"");
    p.call("run");
    Events.readAll(p.read("events.jsonl"));
    assertThat(
            p.read("events.jsonl")
                .lines()
                .filter(line -> line.contains("columnLineage") && line.contains(".named\"")))
        .singleElement()
        .asString()
        .contains(".cents\",\"field\":\"cents\"")
        .doesNotContain("best effort");
  }

  @Test
  void needsSomewhereToSend() {
    shop("{namespace: shop}").fails(2, "compile").says("add file: or url:");
  }

  @Test
  void describesAFailedImport() {
    TestProject p = shop("{file: events.jsonl}").events("1,2024-01-01 10:00:00,five,ios");
    p.fails(1, "run");
    List<RunEvent> events = Events.readAll(p.read("events.jsonl"));
    assertThat(events)
        .extracting(event -> event.getJob().getName() + " " + event.getEventType())
        .containsExactly("test START", "test FAIL");
    assertThat(events.get(1).getRun().getFacets().getErrorMessage().getMessage())
        .contains("events");
  }

  @Test
  void aDamagedEventIsNoticed() {
    TestProject p = shop("{file: events.jsonl}");
    p.call("run");
    String sound =
        p.read("events.jsonl")
            .lines()
            .filter(line -> line.contains("columnLineage"))
            .findFirst()
            .orElseThrow();
    Events.read(sound);
    Map.of(
            ",\"field\":\"amount\"", "",
            "Z\",\"producer", "\",\"producer",
            "\"runId\":\"", "\"runId\":\"x",
            "\"rowCount\":1", "\"rowCount\":\"1\"",
            "1-2-0/SchemaDatasetFacet", "1-0-0/SchemaDatasetFacet",
            "\"outputFacets\"", "\"inputFacets\"",
            "\"documentation\"", "\"docs\"")
        .forEach(
            (right, wrong) ->
                assertThatThrownBy(() -> Events.read(sound.replace(right, wrong)), "with %s", wrong)
                    .isInstanceOf(AssertionError.class));
  }
}
