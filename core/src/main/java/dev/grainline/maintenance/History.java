package dev.grainline.maintenance;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.engine.Session;
import dev.grainline.git.Provenance;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.StateJson;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.time.IntervalSet;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the ledger remembers of a model's publishes. */
public final class History {
  /**
   * One publish.
   *
   * @param range names the partitions; empty for a table that has none
   * @param snapshot the table's version afterwards, where the engine keeps versions
   * @param restored for a rollback, the run whose table it brought back
   * @param source the commit that it was built from, if the project was in git
   * @param promoted the environment that built the rows, if they came by promotion
   */
  public record Publish(
      String runId,
      Instant at,
      long partitions,
      String range,
      long rows,
      Optional<String> snapshot,
      Optional<String> restored,
      Optional<Provenance.Stamp> source,
      Optional<String> promoted) {
    public Publish(
        String runId,
        Instant at,
        long partitions,
        String range,
        long rows,
        Optional<String> snapshot,
        Optional<String> restored,
        Optional<Provenance.Stamp> source) {
      this(runId, at, partitions, range, rows, snapshot, restored, source, Optional.empty());
    }
  }

  static final String RANGES = "ranges";
  static final String PARTITIONS = "partitions";
  static final String ROWS = "rows";
  static final String VERSION = "version";
  static final String RESTORED = "restored";
  static final String PROMOTED = "promoted";

  private History() {}

  /** The model's publishes, oldest first, with those under its former names. */
  public static List<Publish> of(Warehouse warehouse, ModelNode model) {
    try (Bench bench = warehouse.bench("history")) {
      return entries(warehouse, bench.session(), model).stream()
          .map(entry -> publish(model, entry))
          .toList();
    }
  }

  static List<Entry.Recorded> entries(Warehouse warehouse, Session session, ModelNode model) {
    Set<Ref> names = new LinkedHashSet<>(List.of(model.ref()));
    model.declared().find(ModelKeys.RENAMED_FROM).map(Ref::model).ifPresent(names::add);
    Ref first = warehouse.states().identity(model.ref());
    if (!warehouse.project().has(first)) {
      names.add(first);
    }
    return names.stream()
        .flatMap(
            name -> warehouse.ledger().entries(session, Entry.PUBLISH, Optional.of(name)).stream())
        .sorted(Comparator.comparingLong(Entry.Recorded::sequence))
        .toList();
  }

  static IntervalSet ranges(Entry.Recorded publish) {
    return StateJson.intervals(publish.entry().body().get(RANGES));
  }

  static Optional<String> text(Entry.Recorded publish, String key) {
    return Optional.ofNullable(publish.entry().body().get(key)).map(JsonElement::getAsString);
  }

  private static Publish publish(ModelNode model, Entry.Recorded recorded) {
    JsonObject body = recorded.entry().body();
    IntervalSet ranges = ranges(recorded);
    return new Publish(
        recorded.runId(),
        recorded.at(),
        body.get(PARTITIONS).getAsLong(),
        model
            .calendar()
            .filter(unused -> !ranges.overlaps(IntervalSet.UNDATED))
            .map(calendar -> calendar.describe(ranges))
            .orElse(""),
        body.get(ROWS).getAsLong(),
        text(recorded, VERSION),
        text(recorded, RESTORED),
        text(recorded, "commit")
            .map(commit -> new Provenance.Stamp(commit, body.get("dirty").getAsBoolean())),
        text(recorded, PROMOTED));
  }
}
