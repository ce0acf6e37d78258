package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;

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
import dev.grainline.sql.TableName;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** An open target on a Trino cluster. */
final class TrinoEngine implements Engine {

  private final Access access;
  private final LeaseOwner holder = LeaseOwner.fresh();
  private final Cancellation cancellation = new Cancellation();
  private final AtomicInteger temporaryTables = new AtomicInteger();
  private final AtomicBoolean mayBeWriting = new AtomicBoolean();
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private final Cluster cluster;
  private final CatalogCache catalog;
  private final RetryingClient control;
  private final Optional<Lease> lease;

  private TrinoEngine(Settings target, Access access, Claim claim) {
    this.access = access;
    this.cluster = new Cluster(target, access, holder);
    this.catalog = new CatalogCache(access.mode());
    this.control = cluster.connect("lease", new Cancellation());

    this.lease =
        access.mode() == Access.Mode.WRITE
            ? Optional.of(
                new Lease(
                    new TrinoLeaseViews(control, catalog),
                    access,
                    holder,
                    Lease.term(target),
                    claim))
            : Optional.empty();
  }

  static Engine open(Settings target, Access access, Claim claim) {
    TrinoEngine engine = new TrinoEngine(target, access, claim);
    try {
      engine.lease.ifPresent(Lease::acquire);
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  @Override
  public Dialect dialect() {
    return TrinoDialect.INSTANCE;
  }

  @Override
  public Session session(String tag, Consumer<String> observer) {
    cancellation.check();
    return new TrinoSession(this, cluster.connect(tag, cancellation), observer);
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
    try (control) {
      lease.ifPresent(held -> held.release(mayBeWriting.get()));
      if (access.mode() == Access.Mode.SCRATCH) {
        catalog
            .usedSchemas()
            .forEach(schema -> control.tidy("DROP SCHEMA IF EXISTS " + quote(schema) + " CASCADE"));
      }
    }
  }

  CatalogCache catalog() {
    return catalog;
  }

  String catalogName() {
    return cluster.catalog();
  }

  /** A name that is free, and by which the next run knows the table for a leftover. */
  TableName temporaryName() {
    String purpose = access.mode() == Access.Mode.READ ? Lease.SCRATCH : Lease.STAGED;
    return access.places().internal(holder.name(purpose) + "_" + temporaryTables.incrementAndGet());
  }

  /** The view that exists for as long as this run holds the target. */
  Optional<TableName> leaseMarker() {
    return lease.map(Lease::marker);
  }

  /** Throws if this run may no longer write. */
  void checkLease(String statement) {
    lease.ifPresent(held -> held.check(statement));
  }

  /** Notes that a write ended without word of whether it was committed, or has even stopped. */
  void lostTrackOfWrite() {
    mayBeWriting.set(true);
    catalog.forgetAll();
  }
}
