package dev.grainline.ledger;

import com.google.gson.JsonObject;
import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import java.time.Instant;
import java.util.Optional;

/**
 * Something that happened to a source or a model.
 *
 * @param kind what sort of thing, such as {@link #PUBLISH}; it says what the body holds
 */
public record Entry(String kind, Ref node, JsonObject body) {
  /**
   * Rows were published: {@code ranges}, {@code partitions}, {@code rows}, {@code definition},
   * {@code built} and any {@code version}.
   */
  public static final String PUBLISH = "publish";

  /**
   * Tests ran on {@code ranges}: {@code tests} lists each one's {@code name} and {@code status},
   * and unless it passed, a {@code summary} and the {@code ranges} in which it did not.
   */
  public static final String TESTS = "tests";

  /** Its build or import failed: the {@code reason}, which holds no value of a row. */
  @Internal public static final String FAILURE = "failure";

  /** An entity was erased from it: {@code entity}, and how many {@code keys}. */
  public static final String ERASE = "erase";

  /** A table's rows changed with no publish: its {@code version} afterwards. */
  @Internal public static final String VERSION = "version";

  /** What starts the kind of a note: an entry of which only the last counts, like a state. */
  @Internal public static final String NOTE = "note:";

  /** In a publish, the state that it led to. */
  static final String STATE = "state";

  static boolean isNote(String kind) {
    return kind.startsWith(NOTE);
  }

  /** An entry as it was recorded. */
  public record Recorded(long sequence, String runId, Instant at, Entry entry) {
    /** For a publish, all that was known of the model after it. */
    public Optional<NodeState> state() {
      return Optional.ofNullable(entry.body().getAsJsonObject(STATE)).map(StateJson::read);
    }
  }
}
