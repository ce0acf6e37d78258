package dev.grainline.openlineage;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One run of the project, of a model, or of a node's tests. */
record JobRun(String namespace, String name, UUID runId, Optional<JobRun> parent) {
  private static final String SCHEMA =
      "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent";

  /** What an event says has happened. */
  enum Transition {
    START,
    COMPLETE,
    FAIL,
    ABORT
  }

  JobRun child(String own) {
    return new JobRun(namespace, name + "." + own, UUID.randomUUID(), Optional.of(this));
  }

  JsonObject event(
      Transition transition, Instant at, List<JsonObject> inputs, List<JsonObject> outputs) {
    JsonObject run = run();
    parent.ifPresent(
        job -> {
          JsonObject facet = Facet.PARENT.addTo(run);
          facet.add("run", job.run());
          facet.add("job", named(job.namespace(), job.name()));
        });
    JsonObject event = new JsonObject();
    event.addProperty("eventType", transition.name());
    event.addProperty("eventTime", at.toString());
    event.addProperty("producer", Facet.PRODUCER);
    event.addProperty("schemaURL", SCHEMA);
    event.add("run", run);
    event.add("job", named(namespace, name));
    event.add("inputs", array(inputs));
    event.add("outputs", array(outputs));
    return event;
  }

  /** Adds the first line of each problem to an event; the other lines may show rows. */
  static JsonObject withProblems(JsonObject event, List<String> problems) {
    if (!problems.isEmpty()) {
      JsonObject facet = Facet.ERROR.addTo(event.getAsJsonObject("run"));
      facet.addProperty(
          "message",
          problems.stream().flatMap(text -> text.lines().limit(1)).collect(joining("\n")));
      facet.addProperty("programmingLanguage", "SQL");
    }
    return event;
  }

  static JsonObject named(String namespace, String name) {
    JsonObject json = new JsonObject();
    json.addProperty("namespace", namespace);
    json.addProperty("name", name);
    return json;
  }

  static JsonArray array(List<JsonObject> items) {
    JsonArray array = new JsonArray();
    items.forEach(array::add);
    return array;
  }

  private JsonObject run() {
    JsonObject run = new JsonObject();
    run.addProperty("runId", runId.toString());
    return run;
  }
}
