package dev.grainline.postgres.internal;

import dev.grainline.config.Settings;
import dev.grainline.engine.Access;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.internal.SharedClaim;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** An open target on a PostgreSQL server. Sessions that have ended leave it their connections. */
final class PostgresEngine implements Engine {
  private final Access access;
  private final Server server;
  private final Cancellation cancellation = new Cancellation();
  private final LongNames names = new LongNames(this::savedNames);
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private final Link control;
  private final RunLock lock;
  private final SharedObjects shared;
  private final SharedClaim hold;

  private PostgresEngine(Settings target, Access access, Claim claim) {
    this.access = access;
    this.server = new Server(target, access);
    this.control = server.connect(names, new Cancellation());
    this.lock = new RunLock(control, access);
    this.hold = new SharedClaim(lock, access, claim);
    this.shared = new SharedObjects(control, access.places(), names);
  }

  static Engine open(Settings target, Access access, Claim claim) {
    PostgresEngine engine = new PostgresEngine(target, access, claim);
    try {
      engine.server.prepare(engine.control, "lock");
      if (access.mode() == Access.Mode.WRITE) {

        // A transaction may not notice a schema that is made after it has begun.
        engine.shared.needSchema(access.places().internalSchema());
        engine.lock.open();
        engine.hold.acquire();
      }
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  @Override
  public Dialect dialect() {
    return PostgresDialect.INSTANCE;
  }

  @Override
  public Session session(String tag, Consumer<String> observer) {
    cancellation.check();
    Link link =
        Optional.ofNullable(idle.poll()).orElseGet(() -> server.connect(names, cancellation));
    try {
      server.prepare(link, tag);
      if (access.mode() == Access.Mode.WRITE) {
        lock.join(link);
      }
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
    return new PostgresSession(new Transactions(this, link, observer));
  }

  @Override
  public Optional<Sharing> sharing() {
    return access.mode() == Access.Mode.WRITE ? Optional.of(hold) : Optional.empty();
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
    idle.forEach(Link::close);
    try (control) {
      if (access.mode() == Access.Mode.SCRATCH) {
        new Relations(control, names).dropSchemas(shared.schemas()).forEach(control::tidy);
      }
      lock.release();
    }
  }

  /** Takes a connection back, without its temporary tables, settings and locks. */
  void giveBack(Link link) {
    if (link.tidy("DISCARD ALL") && !isClosed.get()) {
      idle.push(link);
    } else {
      link.close();
    }
  }

  boolean isReadOnly() {
    return access.mode() == Access.Mode.READ;
  }

  SharedObjects shared() {
    return shared;
  }

  LongNames names() {
    return names;
  }

  RunLock lock() {
    return lock;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  private List<String> savedNames() {
    return shared.savedNames();
  }
}
