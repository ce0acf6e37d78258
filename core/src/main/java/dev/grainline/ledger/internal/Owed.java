package dev.grainline.ledger.internal;

import com.google.gson.JsonObject;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.Trail;
import dev.grainline.model.Ref;
import dev.grainline.time.IntervalSet;

/**
 * The times at which an exported model's rows may differ from what its subscribers have been told.
 * The ledger adds to them in the very write that records a change, whatever command makes it.
 */
public final class Owed {
  /** The kind of the note. A model that has none is not followed. */
  public static final String KIND = Entry.NOTE + "owed";

  private Owed() {}

  public static Entry note(Ref identity, IntervalSet times) {
    JsonObject body = new JsonObject();
    body.add("times", StateJson.write(times));
    return new Entry(KIND, identity, body);
  }

  public static IntervalSet times(JsonObject note) {
    return StateJson.intervals(note.get("times"));
  }

  /** Rows change only while they are stale, so they have changed at most where they cease to be. */
  public static IntervalSet between(NodeState before, NodeState after) {
    return Trail.unsettled(before)
        .minus(Trail.unsettled(after))
        .union(before.built().minus(after.built()))
        .union(after.clean().minus(before.clean()))
        .union(before.expired().minus(after.expired()))
        .union(after.expired().minus(before.expired()));
  }
}
