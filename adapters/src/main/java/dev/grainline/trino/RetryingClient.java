package dev.grainline.trino;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Column;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A connection that repeats a statement when, and only when, that is known to be safe. */
final class RetryingClient implements AutoCloseable {
  private static final int MOST_ATTEMPTS = 5;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);

  private final Link link;
  private final Cancellation cancellation;

  RetryingClient(Link link, Cancellation cancellation) {
    this.link = link;
    this.cancellation = cancellation;
  }

  long execute(String statement) {
    return execute(statement, () -> {});
  }

  /** Runs {@code check} before each attempt; it throws if the statement may not be sent. */
  long execute(String statement, Runnable check) {
    return retrying(
        () -> {
          check.run();
          return link.execute(statement);
        },
        RetryingClient::hasDoneNothing);
  }

  /** A query is repeated after a lost worker too, unless some of its result was handed over. */
  void stream(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    List<List<Column>> pendingHeader = new ArrayList<>();
    AtomicBoolean hasBegun = new AtomicBoolean();
    Runnable begin =
        () -> {
          if (!hasBegun.getAndSet(true)) {
            header.accept(pendingHeader.get(pendingHeader.size() - 1));
          }
        };
    boolean onlyReads = select.matches("(?is)[\\s(]*(select|with|values|show)\\b.*");
    retrying(
        () -> {
          link.stream(
              select,
              pendingHeader::add,
              row -> {
                begin.run();
                rows.accept(row);
              });
          return 0L;
        },
        failure ->
            !hasBegun.get()
                && (hasDoneNothing(failure)
                    || (onlyReads && ErrorCode.of(failure).isLostWorker())));
    begin.run();
  }

  List<Row> query(String select) {
    List<Row> rows = new ArrayList<>();
    stream(select, columns -> {}, rows::add);
    return rows;
  }

  /** See {@link Link#tidy}. */
  boolean tidy(String statement) {
    return link.tidy(statement);
  }

  @Override
  public void close() {
    link.close();
  }

  private static boolean hasDoneNothing(EngineException failure) {
    return ErrorCode.of(failure).isBusy() || CommitConflicts.isUncommitted(failure);
  }

  private long retrying(
      java.util.function.LongSupplier work, Predicate<EngineException> isTransient) {
    Duration pause = FIRST_PAUSE;
    for (int attempt = 1; ; attempt++) {
      try {
        return work.getAsLong();
      } catch (EngineException e) {
        if (attempt == MOST_ATTEMPTS || !isTransient.test(e)) {
          throw e;
        }
        cancellation.pause(pause);
        pause = pause.multipliedBy(3);
      }
    }
  }
}
