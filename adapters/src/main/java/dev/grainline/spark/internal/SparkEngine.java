package dev.grainline.spark.internal;

import dev.grainline.config.Settings;
import dev.grainline.engine.Access;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.iceberg.internal.LeaseOwner;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.TableName;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** An open target on Spark. Sessions that have ended leave it their connections. */
final class SparkEngine implements Engine {
  private final Access access;
  private final LeaseOwner holder = LeaseOwner.fresh();
  private final Cancellation cancellation = new Cancellation();
  private final AtomicInteger names = new AtomicInteger();
  private final AtomicBoolean mayBeWriting = new AtomicBoolean();
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private final Deque<SparkClient> idle = new ConcurrentLinkedDeque<>();
  private final ThriftServer server;
  private final SparkCatalog catalog;
  private final Link control;
  private final Optional<Lease> lease;

  private SparkEngine(Settings target, Access access, Claim claim) {
    this.access = access;
    this.server = new ThriftServer(target, access);
    this.catalog = new SparkCatalog(access.mode());
    // A reader has no lease to keep, so its first connection goes on to serve a session.
    this.control =
        server.connect(access.mode() == Access.Mode.READ ? cancellation : new Cancellation());
    this.lease =
        access.mode() == Access.Mode.WRITE
            ? Optional.of(
                new Lease(
                    new SparkLeaseViews(control, catalog),
                    access,
                    holder,
                    Lease.term(target),
                    claim))
            : Optional.empty();
    if (access.mode() == Access.Mode.READ) {
      idle.push(new SparkClient(control));
    }
  }

  static Engine open(Settings target, Access access, Claim claim) {
    SparkEngine engine = new SparkEngine(target, access, claim);
    try {
      engine.server.verify(engine.control);
      engine.lease.ifPresent(Lease::acquire);
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  @Override
  public Dialect dialect() {
    return SparkDialect.INSTANCE;
  }

  @Override
  public Session session(String tag, Consumer<String> observer) {
    cancellation.check();
    return new SparkSession(
        this,
        Optional.ofNullable(idle.poll())
            .orElseGet(() -> new SparkClient(server.connect(cancellation))),
        observer);
  }

  @Override
  public Optional<Sharing> sharing() {
    return lease.map(Lease::sharing);
  }

  @Override
  public void cancel() {
    cancellation.cancel();
  }

  @Override
  public void close() {
    if (isClosed.getAndSet(true)) {
      return;
    }
    idle.forEach(SparkClient::close);
    if (access.mode() == Access.Mode.READ) {
      return;
    }
    try {
      lease.ifPresent(held -> held.release(mayBeWriting.get()));
      if (access.mode() == Access.Mode.SCRATCH) {
        catalog
            .usedSchemas()
            .forEach(schema -> SparkSession.dropping(control, schema).forEach(control::tidy));
      }
    } finally {
      new SparkClient(control).close();
    }
  }

  /** Takes a connection back, unless a user's statement may have changed its settings. */
  void giveBack(SparkClient client, boolean isAsItWas) {
    if (isAsItWas && !isClosed.get()) {
      idle.push(client);
    } else {
      client.close();
    }
  }

  SparkCatalog catalog() {
    return catalog;
  }

  String catalogName() {
    return server.catalog();
  }

  LeaseOwner holder() {
    return holder;
  }

  /** A number that makes a name of this run's unlike its others. */
  int nextNumber() {
    return names.incrementAndGet();
  }

  /** A name that is free, and by which the next run knows the table for a leftover. */
  TableName temporaryName() {
    return access
        .places()
        .internal(
            holder.name(access.mode() == Access.Mode.READ ? Lease.SCRATCH : Lease.STAGED)
                + "_"
                + nextNumber());
  }

  Optional<Lease> lease() {
    return lease;
  }

  /** Notes that something of this run's may be left over, or still be running. */
  void lostTrackOfWrite() {
    mayBeWriting.set(true);
    catalog.forgetAll();
  }
}
