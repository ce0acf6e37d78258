package dev.grainline.ledger;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.config.Schemas;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.ledger.internal.change.ImprintJson;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.Optional;

/** A {@link NodeState} as it is stored. This is format 1: a new field must be safe to lack. */
public final class StateJson {
  private StateJson() {}

  static JsonObject write(NodeState state) {
    JsonObject json = new JsonObject();
    json.addProperty("identity", state.identity());
    state.published().ifPresent(published -> json.add("published", write(published)));
    json.add("built", write(state.built()));
    json.add("stale", write(state.stale()));
    json.add("failed", write(state.failed()));
    json.add("expired", write(state.expired()));
    state.open().ifPresent(open -> json.addProperty("open", write(open)));
    json.addProperty("tests", state.tests());
    if (!state.told().isEmpty()) {
      json.add("told", write(state.told()));
    }
    return json;
  }

  static NodeState read(JsonObject json) {
    return new NodeState(
        text(json, "identity"),
        Optional.ofNullable(json.getAsJsonObject("published")).map(StateJson::published),
        intervals(json.get("built")),
        intervals(json.get("stale")),
        intervals(json.get("failed")),
        intervals(json.get("expired")),
        Optional.ofNullable(json.get("open")).map(StateJson::interval),
        text(json, "tests"),
        json.has("told") ? intervals(json.get("told")) : IntervalSet.EMPTY);
  }

  public static JsonArray write(IntervalSet times) {
    return Schemas.strings(times.intervals().stream().map(StateJson::write).toList());
  }

  public static IntervalSet intervals(JsonElement json) {
    return IntervalSet.of(
        json.getAsJsonArray().asList().stream().map(StateJson::interval).toList());
  }

  private static JsonObject write(Published published) {
    JsonObject json = new JsonObject();
    json.addProperty("schema", published.table().schema());
    json.addProperty("table", published.table().name());
    json.addProperty("form", published.form().name());
    json.addProperty("definition", published.definition());
    json.addProperty("structure", published.structure());
    json.addProperty("shape", published.shape());
    json.addProperty("grants", published.grants());
    JsonArray edges = new JsonArray();
    published.edges().forEach(edge -> edges.add(write(edge)));
    json.add("edges", edges);
    if (!published.imprint().equals(Imprint.NONE)) {
      json.add("imprint", ImprintJson.write(published.imprint()));
    }
    return json;
  }

  private static Published published(JsonObject json) {
    return new Published(
        new TableName(text(json, "schema"), text(json, "table")),
        Timing.Form.valueOf(text(json, "form")),
        text(json, "definition"),
        text(json, "structure"),
        text(json, "shape"),
        text(json, "grants"),
        json.getAsJsonArray("edges").asList().stream()
            .map(edge -> edge(edge.getAsJsonObject()))
            .toList(),
        json.has("imprint") ? ImprintJson.read(json.getAsJsonObject("imprint")) : Imprint.NONE);
  }

  private static JsonObject write(Edge edge) {
    JsonObject json = new JsonObject();
    json.addProperty("input", edge.input().toString());
    json.addProperty("mode", edge.mode().name());
    json.addProperty("back", edge.back().toString());
    json.addProperty("ahead", edge.ahead().toString());
    json.addProperty("gates", edge.gates());
    edge.opening().ifPresent(start -> json.addProperty("opening", start.toString()));
    return json;
  }

  private static Edge edge(JsonObject json) {
    return new Edge(
        Ref.parse(text(json, "input")).orElseThrow(),
        Edge.Mode.valueOf(text(json, "mode")),
        Span.parse(text(json, "back")).orElse(Span.ALL),
        Span.parse(text(json, "ahead")).orElse(Span.ALL),
        json.get("gates").getAsBoolean(),
        Optional.ofNullable(json.get("opening"))
            .map(start -> LocalDateTime.parse(start.getAsString())));
  }

  private static String write(Interval interval) {
    return interval.start() + "/" + interval.end();
  }

  private static Interval interval(JsonElement json) {
    String text = json.getAsString();
    int slash = text.indexOf('/');
    return new Interval(
        LocalDateTime.parse(text.substring(0, slash)),
        LocalDateTime.parse(text.substring(slash + 1)));
  }

  private static String text(JsonObject json, String key) {
    return json.get(key).getAsString();
  }
}
