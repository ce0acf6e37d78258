package dev.grainline.catalog;

import com.google.gson.JsonObject;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.StateJson;
import dev.grainline.materialization.Node;
import dev.grainline.time.IntervalSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Where one test stands: what it found in a partition counts until that partition is tested again.
 */
final class TestStanding {
  /** A result other than a pass, and the times that it is still true of. */
  private record Open(JsonObject result, String runId, Instant at, IntervalSet times) {}

  private final List<Open> open = new ArrayList<>();
  private Optional<Instant> testedAt = Optional.empty();

  /** Takes in the test's result from the next entry of the ledger. */
  void add(Entry.Recorded audit, JsonObject result) {
    JsonObject body = audit.entry().body();
    IntervalSet tested = ranges(body);
    // An entry of format 1 may name no times. A run tests in steps, so it undoes only earlier runs.
    open.replaceAll(
        each ->
            !body.has("ranges") && each.runId().equals(audit.runId())
                ? each
                : new Open(each.result(), each.runId(), each.at(), each.times().minus(tested)));
    open.removeIf(each -> each.times().isEmpty());
    if (!status(result).equals("passed")) {
      open.add(new Open(result, audit.runId(), audit.at(), ranges(result)));
    }
    testedAt = Optional.of(audit.at());
  }

  /**
   * Adds to a test of the manifest.
   *
   * @param kept the times that still have rows, or have failed to get them
   */
  void addTo(JsonObject test, Node node, IntervalSet kept) {
    List<Open> standing = open.stream().filter(each -> each.times().overlaps(kept)).toList();
    Optional<Open> worst =
        standing.stream()
            .max(
                Comparator.comparing((Open each) -> status(each.result()).equals("failed"))
                    .thenComparing(Open::at));
    JsonObject last = new JsonObject();
    last.addProperty("status", worst.map(each -> status(each.result())).orElse("passed"));
    worst.ifPresent(
        each -> {
          IntervalSet times =
              standing.stream()
                  .map(Open::times)
                  .reduce(IntervalSet.EMPTY, IntervalSet::union)
                  .intersect(kept);
          String summary = each.result().get("summary").getAsString();
          last.addProperty(
              "summary",
              summary
                  + node.calendar()
                      .filter(
                          unused ->
                              !times.equals(ranges(each.result())) && each.result().has("ranges"))
                      .map(calendar -> "; it now stands for " + calendar.describe(times))
                      .orElse(""));
        });
    worst
        .map(Open::at)
        .or(() -> testedAt)
        .ifPresent(
            at -> {
              test.add("last", last);
              test.addProperty("tested_at", at.toString());
            });
  }

  private static String status(JsonObject result) {
    return result.get("status").getAsString();
  }

  private static IntervalSet ranges(JsonObject json) {
    return json.has("ranges") ? StateJson.intervals(json.get("ranges")) : IntervalSet.ALL;
  }
}
