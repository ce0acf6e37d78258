package dev.grainline.conformance;

import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.engine.Write;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A real engine whose process seems to die at a chosen statement: that statement and every later
 * one never reach the engine, so nothing can tidy up.
 */
final class Faults {
  /** How publications work. */
  enum Mode {
    /** As the engine does it. */
    NATIVE,
    /** With no transaction around them, so the ledger's writes take effect one by one. */
    UNGUARDED,
    /** Unguarded, and with dependents marked only after the publish: the order that is wrong. */
    MARKING_LATE,
    /** Unguarded, and with a digest that only counts rows, so that readers are wrongly spared. */
    COMPARING_COUNTS
  }

  /** The end of the process. */
  static final class Kill extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final Mode mode;
  private final int killAt;
  private final AtomicInteger statements = new AtomicInteger();

  private final IntConsumer beforeStatement;

  /** {@code beforeStatement} is given the number of each write, and may hold it up. */
  Faults(Mode mode, int killAt, IntConsumer beforeStatement) {
    this.beforeStatement = beforeStatement;
    this.mode = mode;
    this.killAt = killAt;
  }

  boolean hasKilled() {
    return statements.get() > killAt;
  }

  /** The installed adapters, whose engines come from {@code source}, given a way to open one. */
  List<Adapter> adapters(Function<Supplier<Object>, Engine> source) {
    return Adapter.installed().stream()
        .map(
            adapter ->
                intercept(
                    Adapter.class,
                    adapter,
                    (name, args, real) ->
                        name.equals("open") ? engine(source.apply(real)) : real.get()))
        .toList();
  }

  /** The engine, except that closing it does nothing. */
  static Engine unclosed(Engine engine) {
    return intercept(
        Engine.class, engine, (name, args, real) -> name.equals("close") ? null : real.get());
  }

  private Engine engine(Engine engine) {
    return intercept(
        Engine.class,
        engine,
        (name, args, real) -> name.equals("session") ? session((Session) real.get()) : real.get());
  }

  /**
   * Only what writes is a boundary: dying before a read is the same as dying before the next write.
   */
  private Session session(Session session) {
    Set<String> reads =
        Set.of(
            "advise",
            "schemas",
            "dialect",
            "stream",
            "query",
            "describe",
            "columns",
            "exists",
            "tables",
            "scratch",
            "close");

    AtomicReference<Unguarded> current = new AtomicReference<>();
    return intercept(
        Session.class,
        session,
        (name, args, real) -> {
          if (name.equals("begin") && mode != Mode.NATIVE) {
            current.set(new Unguarded(session));
            return current.get();
          } else if (name.equals("begin")) {
            return intercept(
                Publication.class,
                (Publication) real.get(),
                (step, unused, proceed) ->
                    step.equals("close") ? proceed.get() : afterBoundary(proceed));
          } else if (name.equals("dialect") && mode == Mode.COMPARING_COUNTS) {
            return intercept(
                Dialect.class,
                (Dialect) real.get(),
                (step, unused, proceed) ->
                    step.equals("digest") ? "CAST(count(*) AS varchar)" : proceed.get());
          } else if (name.equals("storage")) {
            return intercept(
                Storage.class,
                (Storage) real.get(),
                (step, unused, proceed) ->
                    step.equals("restore") ? afterBoundary(proceed) : proceed.get());
          } else if (name.equals("load")
              && mode == Mode.MARKING_LATE
              && ((TableName) args[0]).name().equals("ledger")
              && current.get() != null
              && current.get().isStaging) {
            current.get().delayed.add(real);
            return null;
          }
          return reads.contains(name) ? real.get() : afterBoundary(real);
        });
  }

  private Object afterBoundary(Supplier<Object> statement) {
    int number = statements.getAndIncrement();
    beforeStatement.accept(number);
    if (number >= killAt) {
      throw new Kill();
    }
    return statement.get();
  }

  /** Stages in scratch tables, and publishes each write in a transaction of its own. */
  private final class Unguarded implements Publication {
    private final Session session;
    private final List<Consumer<Publication>> writes = new ArrayList<>();
    private final List<Supplier<Object>> delayed = new ArrayList<>();
    private boolean isStaging = true;

    Unguarded(Session session) {
      this.session = session;
    }

    @Override
    public Staged stage(Write write) {
      String rows = session.scratch(write.columns()).sql();
      long count =
          write.selects().stream()
              .mapToLong(select -> session.execute("INSERT INTO " + rows + "\n" + select))
              .sum();
      Write copy =
          new Write(
              write.table(),
              write.columns(),
              write.layout(),
              write.scope(),
              List.of("SELECT * FROM " + rows));
      writes.add(publication -> publication.stage(copy));
      if (!(write.scope() instanceof Write.Slice slice)
          || session.columns(write.table()).isEmpty()) {
        return new Staged(rows, rows, count);
      }
      String table =
          "(SELECT %s FROM %s WHERE NOT (%s) UNION ALL SELECT * FROM %s)"
              .formatted(
                  Sql.quoteAll(Column.names(write.columns())),
                  write.table().sql(),
                  slice.condition(),
                  rows);
      return new Staged(rows, table, count);
    }

    @Override
    public boolean copiesStaged() {
      return true;
    }

    @Override
    public LongSupplier stageUnread(Write write) {
      AtomicLong count = new AtomicLong();
      writes.add(publication -> count.set(publication.stage(write).count()));
      return count::get;
    }

    @Override
    public void swap(TableName finished, TableName table, Layout layout) {
      writes.add(publication -> publication.swap(finished, table, layout));
    }

    @Override
    public void publish() {
      isStaging = false;
      for (Consumer<Publication> write : writes) {
        afterBoundary(
            () -> {
              try (Publication alone = session.begin()) {
                write.accept(alone);
                alone.publish();
                alone.commit();
              }
              return write;
            });
      }
      delayed.forEach(Faults.this::afterBoundary);
    }

    @Override
    public void commit() {}

    @Override
    public void close() {
      isStaging = false;
    }
  }

  private interface Interceptor {
    Object call(String method, Object[] args, Supplier<Object> real);
  }

  private static <T> T intercept(Class<T> type, T target, Interceptor interceptor) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) ->
                interceptor.call(
                    method.getName(),
                    args,
                    () -> {
                      try {
                        return method.invoke(target, args);
                      } catch (ReflectiveOperationException e) {
                        if (e.getCause() instanceof RuntimeException cause) {
                          throw cause;
                        }
                        throw e.getCause() instanceof Error cause
                            ? cause
                            : new LinkageError(method.getName(), e);
                      }
                    })));
  }
}
