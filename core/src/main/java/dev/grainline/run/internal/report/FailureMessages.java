package dev.grainline.run.internal.report;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.EngineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Obstacle;
import dev.grainline.run.Warehouse;
import dev.grainline.time.Calendar;
import java.util.List;

/** Words for failures, and for what holds a model up. */
public final class FailureMessages {
  private static final int MOST_LINES = 60;
  private static final int WIDEST_LINE = 240;

  private FailureMessages() {}

  /** An engine's error names the user's file and shows the statement. */
  public static String of(Node node, String when, GrainlineException failure) {
    if (!(failure instanceof EngineException error)) {
      return failure.getMessage().contains(node.declared().path()) || node.ref().isSource()
          ? failure.getMessage()
          : node.name() + " failed" + when + ": " + failure.getMessage();
    }
    Location at =
        node instanceof ModelNode model
            ? model.declared().origin()
            : Location.of(node.declared().path());
    String head = at + ": " + node.name() + " failed" + when + ": " + error.getMessage().strip();
    List<String> lines = error.statement().lines().toList();
    if (lines.isEmpty() || error.fault() == EngineException.Fault.SYSTEM) {
      return head;
    }
    // A fault of the data is not one of the SQL, of which a glimpse is then enough.
    int shown = error.fault() == EngineException.Fault.STATEMENT ? MOST_LINES : MOST_LINES / 6;
    return head
        + "\n  in this statement:\n"
        + lines.stream()
            .limit(shown)
            .map(
                line ->
                    "    "
                        + (line.length() > WIDEST_LINE
                            ? line.substring(0, WIDEST_LINE) + "..."
                            : line))
            .collect(joining("\n"))
        + (lines.size() > shown ? "\n    ... (all of it is under .grainline/run)" : "");
  }

  public static String of(Obstacle obstacle, Calendar calendar, Warehouse warehouse) {
    String partition = calendar.describe(obstacle.partition());
    if (obstacle.input().isEmpty()) {
      return obstacle.cause() == Obstacle.Cause.NOT_READY
          ? partition + " has not closed yet"
          : partition + " follows from partitions of its own that have expired";
    }
    Ref input = obstacle.input().get();
    return switch (obstacle.cause()) {
      case NOT_READY ->
          input
              + " is not ready for "
              + partition
              + (warehouse.project().node(input) instanceof SourceNode source
                  ? " (" + warehouse.sources().waitingFor(source.declared()) + ")"
                  : "");
      case TROUBLED -> troubled(input) + " for " + partition;
      case LOST ->
          partition
              + " needs rows of "
              + input
              + " that have expired, and that cannot be computed again";
    };
  }

  public static String troubled(Ref input) {
    return input
        + (input.isSource()
            ? " failed, or has no files yet"
            : " failed, is stale or has not been built");
  }
}
