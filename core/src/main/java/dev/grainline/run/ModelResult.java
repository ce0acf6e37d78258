package dev.grainline.run;

import java.util.List;
import java.util.Locale;

/**
 * What a run did to one model.
 *
 * @param partitions how many were computed; 1 for a view or a table
 * @param rows how many were published
 * @param statements how many statements ran, the ledger's aside
 * @param published names the partitions that were published; empty if there are none to name
 * @param problems why it failed, or what it waits for
 */
public record ModelResult(
    String name,
    Status status,
    long partitions,
    long rows,
    int statements,
    double seconds,
    String published,
    List<String> problems) {

  /** How it ended. */
  public enum Status {
    /** Something was published, and nothing failed. */
    SUCCESS,
    /** There was nothing to do, or the run did not select it, or stopped before it was built. */
    UP_TO_DATE,
    /** It, or some of its partitions, failed. */
    FAILED,
    /** It has work that waits on an input that failed or is stale. */
    BLOCKED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
