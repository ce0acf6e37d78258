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
import dev.grainline.ledger.NodeState;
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
  private final Map<Ref, List<Entry.Recorded>> failures;
  private final HeldBack heldBack;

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
    this.failures = entries(Entry.FAILURE);
    this.heldBack = new HeldBack(warehouse.project(), warehouse.states());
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
    addTrouble(json, node);
  }

  private void addTrouble(JsonObject json, Node node) {
    JsonArray causes = new JsonArray();
    heldBack
        .causes(node.ref())
        .forEach(
            (cause, times) -> {
              JsonObject entry = new JsonObject();
              entry.addProperty("id", cause.toString());
              ProjectManifest.add(
                  entry,
                  "from",
                  node.calendar()
                      .filter(unused -> !isWhole(cause))
                      .map(calendar -> calendar.describe(calendar.partitionAt(times.start()))));
              causes.add(entry);
            });
    if (!causes.isEmpty()) {
      json.addProperty("state", "held");
      json.add("held_by", causes);
      json.remove("waiting_for");
    }
    if (!HeldBack.failed(warehouse.states(), node.ref()).isEmpty()) {
      json.addProperty("state", "failed");
      json.remove("waiting_for");
      json.addProperty(
          "failure",
          failures.getOrDefault(node.ref(), List.of()).stream()
              .reduce((first, later) -> later)
              .map(last -> last.entry().body().get("reason").getAsString())
              .orElse("the run that failed kept no reason: run again to see it"));
    }
  }

  /**
   * A source that cannot be imported may have changed at any time, so no partition is the first to
   * wait.
   */
  private boolean isWhole(Ref cause) {
    return cause.isSource() && HeldBack.failed(warehouse.states(), cause).equals(IntervalSet.ALL);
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
    Map<String, TestStanding> byName = new HashMap<>();
    for (Entry.Recorded audit : audits.getOrDefault(node.ref(), List.of())) {
      for (JsonElement each : audit.entry().body().getAsJsonArray("tests")) {
        JsonObject result = each.getAsJsonObject();
        byName
            .computeIfAbsent(result.get("name").getAsString(), unused -> new TestStanding())
            .add(audit, result);
      }
    }
    NodeState state = warehouse.states().get(node.ref());
    IntervalSet kept =
        node.calendar().isEmpty()
            ? IntervalSet.ALL
            : state
                .built()
                .minus(state.expired())
                .union(HeldBack.failed(warehouse.states(), node.ref()));
    for (JsonElement each : tests) {
      JsonObject test = each.getAsJsonObject();
      Optional.ofNullable(byName.get(test.get("name").getAsString()))
          .ifPresent(standing -> standing.addTo(test, node, kept));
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
