package dev.grainline.ledger;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.config.Schemas;
import dev.grainline.engine.internal.Sharing.Holder;
import dev.grainline.materialization.Edge;
import dev.grainline.model.Ref;
import dev.grainline.project.Definitions;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How runs that write one ledger at the same time lose nothing. Only the run that holds a source or
 * model writes its state. What another has to say of it is a notice, which every reader of the
 * ledger applies to that state, and which the next holder takes in for good.
 *
 * <p>A <i>mark</i> is a conditional commit: a new state that counts if the state is still the one
 * it was made from. If it is not, only the times that it makes stale count.
 *
 * <p>A <i>change</i> is for the runs that were already reading what another begins to write. It
 * makes stale whatever they build from those times, however late they record it.
 */
final class Notices {
  static final String MARK = "mark";
  static final String CHANGE = "change";

  /** What is written under a mark's key once a holder has taken it in. */
  static final String TAKEN = "{}";

  private static final String SEPARATOR = "@";

  /** A notice under a key of its own, so that none takes another's place. */
  record Notice(String kind, String key, JsonObject body) {
    Ref ref() {
      return Ref.parse(key.substring(0, key.indexOf(SEPARATOR))).orElseThrow();
    }
  }

  private Notices() {}

  static boolean isNotice(String kind) {
    return kind.equals(MARK) || kind.equals(CHANGE);
  }

  static String key(Ref ref, String runId, long sequence) {
    return ref + SEPARATOR + runId + SEPARATOR + sequence;
  }

  /**
   * The mark for some updates, if they say anything. Times that were stale already count too: the
   * holder may have built them since this run read the ledger.
   */
  static Optional<JsonObject> mark(NodeState before, NodeState after, List<Update> updates) {
    NodeState alone = before.settled(IntervalSet.ALL);
    for (Update update : updates) {
      alone = update.change().apply(alone);
    }
    if (after.equals(before) && alone.stale().isEmpty()) {
      return Optional.empty();
    }
    JsonObject body = new JsonObject();
    body.addProperty("base", hash(before));
    body.add("state", StateJson.write(after));
    body.add("stale", StateJson.write(alone.stale()));
    body.addProperty("retests", after.tests().isEmpty() && !before.tests().isEmpty());
    return Optional.of(body);
  }

  /** The ids of those runs that read a source or model. */
  static List<String> readers(Ref ref, Collection<Holder> runs) {
    return runs.stream()
        .filter(run -> run.claim().read().contains(ref.toString()))
        .map(Holder::runId)
        .distinct()
        .toList();
  }

  /** The change of some times, if any of the other runs reads what it is of. */
  static Optional<JsonObject> change(
      Ref ref, IntervalSet times, Collection<Holder> others, ZoneId zone) {
    List<String> readers = readers(ref, others);
    if (readers.isEmpty() || times.isEmpty()) {
      return Optional.empty();
    }
    JsonObject body = new JsonObject();
    body.add("times", StateJson.write(times));
    body.add("readers", Schemas.strings(readers));
    body.addProperty("zone", zone.getId());
    return Optional.of(body);
  }

  /** The times at which a new state says that rows are about to change. */
  static IntervalSet changing(NodeState before, NodeState after) {
    // Only the run that builds it knows at which of its own times a re-timed view or table changes.
    boolean isUnplaced =
        after
            .published()
            .filter(
                table ->
                    !table.hasPartitions()
                        && table.edges().stream()
                            .anyMatch(edge -> edge.mode() == Edge.Mode.COMPARED))
            .isPresent();
    IntervalSet times = Trail.unsettled(after);
    if (times.isEmpty() && after.expired().equals(before.expired())) {
      return times;
    }
    return isUnplaced ? IntervalSet.ALL : times.union(IntervalSet.UNDATED);
  }

  /**
   * The states with the notices applied.
   *
   * @param writers the run that wrote each state
   * @param notices in the order of their sequence
   */
  static Map<Ref, NodeState> applied(
      Map<Ref, NodeState> stored, Map<Ref, String> writers, List<Notice> notices) {
    Map<Ref, NodeState> states = new HashMap<>(stored);
    Map<String, List<Ref>> written =
        writers.keySet().stream().collect(Collectors.groupingBy(writers::get));
    for (Notice change : notices) {
      if (change.kind().equals(CHANGE)) {
        IntervalSet times = StateJson.intervals(change.body().get("times"));
        ZoneId zone = ZoneId.of(change.body().get("zone").getAsString());
        for (JsonElement reader : change.body().getAsJsonArray("readers")) {
          written
              .getOrDefault(reader.getAsString(), List.of())
              .forEach(
                  ref ->
                      states.computeIfPresent(
                          ref,
                          (unused, state) ->
                              state.staleAt(state.affectedBy(change.ref(), times, zone))));
        }
      }
    }
    for (Notice mark : notices) {
      if (mark.kind().equals(MARK)) {
        states.put(
            mark.ref(), marked(mark, states.getOrDefault(mark.ref(), NodeState.unbuilt(""))));
      }
    }
    states.values().removeIf(state -> state.identity().isEmpty());
    return states;
  }

  private static NodeState marked(Notice mark, NodeState state) {
    JsonObject body = mark.body();
    if (body.get("base").getAsString().equals(hash(state))) {
      return StateJson.read(body.getAsJsonObject("state"));
    }
    IntervalSet stale = StateJson.intervals(body.get("stale"));
    NodeState marked =
        state.staleAt(
            mark.ref().isSource()
                ? stale
                : stale.intersect(state.built().union(IntervalSet.UNDATED)));
    return body.get("retests").getAsBoolean() ? marked.withTests("") : marked;
  }

  /** What is not in the ledger has a name in memory, and none there. */
  private static String hash(NodeState state) {
    return state.equals(NodeState.unbuilt(state.identity()))
        ? ""
        : Definitions.hash(StateJson.write(state).toString());
  }
}
