package dev.grainline.catalog;

import static java.util.stream.Collectors.groupingBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.Staleness;
import dev.grainline.ledger.Entry;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Request;
import dev.grainline.plan.Status;
import dev.grainline.run.Bench;
import dev.grainline.run.Outlook;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What a warehouse says of each source and model: its state, tests, freshness and rows. */
final class NodeStatus {
  /** How many days or periods the chart of rows goes back. */
  private static final int MOST_POINTS = 366;

  private final Warehouse warehouse;
  private final Bench bench;
  private final Consumer<String> notes;
  private final Map<Ref, Status> statuses = new HashMap<>();
  private final Map<Ref, List<Entry.Recorded>> publishes;
  private final Map<Ref, List<Entry.Recorded>> audits;

  NodeStatus(Warehouse warehouse, Bench bench, Consumer<String> notes) {
    this.warehouse = warehouse;
    this.bench = bench;
    this.notes = notes;
    Set<Ref> all = new HashSet<>();
    warehouse.project().models().forEach(model -> all.add(model.ref()));
    Outlook outlook = Outlook.of(warehouse, new Request.CatchUp(all, Optional.empty()));
    outlook.problems().forEach(notes);
    outlook.statuses().forEach(status -> statuses.put(status.model(), status));
    this.publishes = entries(Entry.PUBLISH);
    this.audits = entries(Entry.TESTS);
  }

  /** Adds to a node of the manifest. {@code columns} are those that it has, if it is built. */
  void addTo(JsonObject json, Node node, Optional<List<Column>> columns) {
    Optional.ofNullable(statuses.get(node.ref())).ifPresent(status -> addStatus(json, status));
    addResults(json.getAsJsonArray("tests"), node);
    List<Entry.Recorded> published = publishes.getOrDefault(node.ref(), List.of());
    if (!published.isEmpty()) {
      json.addProperty("published_at", published.get(published.size() - 1).at().toString());
    }
    try {
      if (node instanceof SourceNode source) {
        addFreshness(json, source, columns.isPresent());
      }
      if (columns.isPresent()) {
        addRows(json, node, columns.get(), published);
      }
    } catch (GrainlineException unreadable) {
      if (unreadable.outcome() == Outcome.CANCELLED) {
        throw unreadable;
      }
      notes.accept("the rows of " + node.ref() + " are left out: " + unreadable.getMessage());
    }
  }

  private static void addStatus(JsonObject json, Status status) {
    Map<String, IntervalSet> byUrgency = new LinkedHashMap<>();
    byUrgency.put("failed", status.failed());
    byUrgency.put("stale", status.stale());
    byUrgency.put("missing", status.missing());
    byUrgency.put("done", status.done());
    byUrgency.put("expired", status.expired());
    byUrgency.values().removeIf(IntervalSet::isEmpty);
    json.addProperty("state", byUrgency.keySet().stream().findFirst().orElse("missing"));
    ProjectManifest.add(json, "waiting_for", status.waitingFor());
    if (status.calendar().isEmpty()) {
      return;
    }
    JsonArray ranges = new JsonArray();
    byUrgency.forEach(
        (state, times) -> {
          for (Interval interval : times.intervals()) {
            if (interval.hasEnd()) {
              JsonObject range = new JsonObject();
              range.addProperty("state", state);
              range.addProperty("start", interval.start().toString());
              range.addProperty("end", interval.end().toString());
              range.addProperty("count", status.calendar().orElseThrow().count(interval));
              ranges.add(range);
            }
          }
        });
    json.add("partitions", ranges);
  }

  private void addResults(JsonArray tests, Node node) {
    Map<String, JsonObject> byName = new HashMap<>();
    tests.forEach(
        test ->
            byName.put(test.getAsJsonObject().get("name").getAsString(), test.getAsJsonObject()));
    // A run tests in several steps, and a step that passes does not undo one that failed.
    Map<String, String> failedInRun = new HashMap<>();
    for (Entry.Recorded audit : audits.getOrDefault(node.ref(), List.of())) {
      for (JsonElement result : audit.entry().body().getAsJsonArray("tests")) {
        String name = result.getAsJsonObject().get("name").getAsString();
        JsonObject test = byName.get(name);
        if (test != null && !audit.runId().equals(failedInRun.get(name))) {
          if (!result.getAsJsonObject().get("status").getAsString().equals("passed")) {
            failedInRun.put(name, audit.runId());
          }
          test.add("last", result);
          test.addProperty("tested_at", audit.at().toString());
        }
      }
    }
  }

  private void addFreshness(JsonObject json, SourceNode source, boolean isThere) {
    json.addProperty("state", isThere ? "done" : "missing");
    if (isThere && source.declared().settings().has(SourceKeys.FRESHNESS)) {
      Optional<Staleness> late = warehouse.sources().freshness(source.declared(), bench.session());
      json.addProperty("freshness", late.map(Staleness::message).orElse("within its limits"));
      late.ifPresent(each -> json.addProperty("state", each.isError() ? "failed" : "stale"));
    }
  }

  private void addRows(
      JsonObject json, Node node, List<Column> columns, List<Entry.Recorded> published) {
    Timing timing = node.timing();
    if (timing.form() == Timing.Form.VIEW) {
      return; // To count a view's rows is to run it.
    }
    String relation = bench.relation(node) + " AS counted";
    String placing =
        switch (timing.form()) {
          case PARTITIONED -> TimeSql.DS;
          case VERSIONS -> "valid_from";
          default -> timing.time().orElse("");
        };
    Optional<Column> time = Column.find(columns, placing);
    JsonArray points = new JsonArray();
    if (time.isPresent()) {
      String clock = bench.context().time().wallClock(time.get().sql(), time.get().type());
      String day = "CAST(CAST(" + clock + " AS DATE) AS VARCHAR)";
      List<Row> rows =
          bench
              .session()
              .query("SELECT " + day + ", count(*) FROM " + relation + " GROUP BY 1 ORDER BY 1");
      json.addProperty("rows", rows.stream().mapToLong(row -> row.number(1)).sum());
      newest(rows.stream().filter(row -> !row.isNull(0)).toList())
          .forEach(row -> points.add(point(row.text(0), row.number(1))));
      json.addProperty("rows_by", time.get().name());
    } else {
      json.addProperty(
          "rows", bench.session().query("SELECT count(*) FROM " + relation).get(0).number(0));
      for (Entry.Recorded each : newest(published)) {
        points.add(point(each.at().toString(), each.entry().body().get("rows").getAsLong()));
      }
    }
    json.add("rows_over_time", points);
  }

  private Map<Ref, List<Entry.Recorded>> entries(String kind) {
    return warehouse.ledger().entries(bench.session(), kind, Optional.empty()).stream()
        .collect(groupingBy(recorded -> recorded.entry().node()));
  }

  private static <T> List<T> newest(List<T> all) {
    return all.subList(Math.max(0, all.size() - MOST_POINTS), all.size());
  }

  private static JsonArray point(String time, long rows) {
    JsonArray point = new JsonArray();
    point.add(time);
    point.add(rows);
    return point;
  }
}
