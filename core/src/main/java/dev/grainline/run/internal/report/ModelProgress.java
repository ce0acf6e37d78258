package dev.grainline.run.internal.report;

import dev.grainline.materialization.ModelNode;
import dev.grainline.run.ModelResult;
import dev.grainline.time.IntervalSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/** What has been done to one model in a run so far. One thread at a time adds to it. */
public final class ModelProgress {
  private final ModelNode model;
  private final Set<String> problems = new LinkedHashSet<>();
  private final Set<String> obstacles = new LinkedHashSet<>();
  private IntervalSet published = IntervalSet.EMPTY;
  private long partitions;
  private long rows;
  private int statements;
  private long nanoseconds;
  private boolean hasFailed;

  ModelProgress(ModelNode model) {
    this.model = model;
  }

  public void computed(long count) {
    partitions += count;
  }

  public void published(IntervalSet times, long count) {
    published = published.union(times);
    rows += count;
  }

  /** What was built went into a replacement, which has not taken the table's place. */
  public void unpublished() {
    published = IntervalSet.EMPTY;
    rows = 0;
  }

  public void spent(int moreStatements, long moreNanoseconds) {
    statements += moreStatements;
    nanoseconds += moreNanoseconds;
  }

  /** Notes a failure, in words that hold no row data. */
  void failed(String problem) {
    hasFailed = true;
    problems.add(problem);
  }

  public void blocked(String problem) {
    obstacles.add(problem);
  }

  /** It is tried again, so what held it up before may be gone. */
  public void unblocked() {
    obstacles.clear();
  }

  boolean hasFailed() {
    return hasFailed;
  }

  public IntervalSet published() {
    return published;
  }

  public ModelResult result() {
    ModelResult.Status status =
        published.isEmpty() ? ModelResult.Status.UP_TO_DATE : ModelResult.Status.SUCCESS;
    if (hasFailed || !obstacles.isEmpty()) {
      status = hasFailed ? ModelResult.Status.FAILED : ModelResult.Status.BLOCKED;
    }
    String names = model.calendar().map(calendar -> calendar.describe(published)).orElse("");
    return new ModelResult(
        model.name(),
        status,
        partitions,
        rows,
        statements,
        nanoseconds / 1e9,
        names,
        Stream.concat(problems.stream(), obstacles.stream()).distinct().toList());
  }
}
