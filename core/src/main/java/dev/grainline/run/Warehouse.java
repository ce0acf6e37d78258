package dev.grainline.run;

import static java.util.stream.Collectors.toSet;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.Advice;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing;
import dev.grainline.git.Provenance;
import dev.grainline.ingest.Sources;
import dev.grainline.internal.Internal;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.SqlLog;
import dev.grainline.run.internal.test.StoredFailures;
import dev.grainline.sql.Column;
import dev.grainline.template.Template;
import dev.grainline.time.internal.ZoneClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A project's target, open for one command. */
public final class Warehouse implements AutoCloseable {
  private static final DateTimeFormatter RUN_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Project project;
  private final Access access;
  private final Claim claim;
  private final Advice advice;
  private final Clock clock;
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final Set<String> logs = ConcurrentHashMap.newKeySet();
  private final Provenance provenance;
  private final StoredFailures storedFailures;
  private final boolean sharesEngine;
  private Runnable onConnecting = () -> {};
  private volatile Runnable onClosing = () -> {};
  private volatile Optional<Warehouse> lastBeside = Optional.empty();
  private volatile Engine engine;
  private volatile Sources sources;
  private volatile Optional<BiFunction<Bench, Node, String>> past = Optional.empty();
  private @Nullable Ledger ledger;

  private Warehouse(
      Project project, Access access, Claim claim, Clock clock, Optional<Engine> shared) {
    this.claim = claim;
    this.advice =
        new Advice(
            this::commit,
            project.models().stream()
                .anyMatch(model -> model.declared().settings().has(ModelKeys.BUCKET_BY)));
    this.project = project;
    this.access = access;
    this.clock = clock;
    this.storedFailures = new StoredFailures(project);
    this.provenance = new Provenance(project.directory(), project.files());
    this.sharesEngine = shared.isPresent();
    this.engine = shared.orElseGet(() -> project.target().open(access, claim));
    this.sources = sources(project, clock);
  }

  /**
   * Connects to the project's target.
   *
   * @param patience how long to wait for another run that holds it
   */
  public static Warehouse open(Project project, Access.Mode mode, Duration patience, Clock clock) {
    return open(project, mode, patience, clock, Claim.EVERYTHING);
  }

  /** The same, for a run that leaves the rest of the target to others. */
  @Internal
  public static Warehouse open(
      Project project, Access.Mode mode, Duration patience, Clock clock, Claim claim) {
    String runId = newRunId(clock.instant());
    return new Warehouse(
        project.whole(),
        new Access(mode, project.directory(), project.zone(), project.places(), runId, patience),
        claim,
        clock,
        Optional.empty());
  }

  /**
   * Opens an environment of this target in the same way, to be closed first. An embedded engine
   * holds the whole warehouse, and is shared.
   */
  @Internal
  public Warehouse beside(Places places) {
    Warehouse opened =
        new Warehouse(
            project.in(places),
            new Access(
                access.mode(),
                project.directory(),
                project.zone(),
                places,
                runId(),
                access.patience()),
            Claim.EVERYTHING,
            clock,
            project.target().adapter().isEmbedded() ? Optional.of(engine) : Optional.empty());
    lastBeside = Optional.of(opened);
    return opened;
  }

  /** The same places on the same connection, with nothing remembered of them. */
  @Internal
  public Warehouse afresh() {
    return new Warehouse(project, access, claim, clock, Optional.of(engine));
  }

  @Internal
  public static String newRunId(Instant now) {
    return RUN_TIME.format(now)
        + "_"
        + HexFormat.of().toHexDigits(new Random().nextInt()).substring(2);
  }

  public Project project() {
    return project;
  }

  public String runId() {
    return access.runId();
  }

  public Clock clock() {
    return clock;
  }

  /** What the project's clocks show. */
  public LocalDateTime now() {
    return ZoneClock.of(project.zone()).wall(clock.instant());
  }

  public Sources sources() {
    return sources;
  }

  public synchronized Ledger ledger() {
    if (ledger == null) {
      try (Session session = engine.session("ledger", statement -> {})) {
        ledger =
            new Ledger(
                session,
                project.places(),
                runId(),
                clock,
                access.mode() != Access.Mode.READ,
                engine.sharing(),
                project.zone());
      }
    }
    return ledger;
  }

  /** Which commit the project's files are of. */
  public Provenance provenance() {
    return provenance;
  }

  /** Runs a step now, and again whenever the target has been let go of and taken anew. */
  public synchronized void whenConnected(Runnable step) {
    onConnecting = step;
    step.run();
  }

  /** Runs a step just before the warehouse is closed. */
  @Internal
  public void whenClosed(Runnable step) {
    onClosing = step;
  }

  public States states() {
    return ledger().states();
  }

  /** A session, with the project's relations, whose statements are not kept. */
  public Bench bench(String tag) {
    return new Bench(this, tag, Optional.empty());
  }

  /** Runs a user's query, in which timed relations are whole. */
  public void query(String templatedSql, Consumer<List<Column>> header, Consumer<Row> rows) {
    Template template = project.query("the query", templatedSql);
    try (Bench bench = bench("query")) {
      bench.readForUser();
      Context context = bench.context();
      bench
          .session()
          .streamLarge(
              RelationNames.render(
                  template,
                  context,
                  Optional.empty(),
                  hole -> context.whole(project.node(hole.ref().orElseThrow()))),
              header,
              rows);
    }
  }

  /** Stops what is running; nothing that is published is harmed. Any thread may call it. */
  public void cancel() {
    cancelled.countDown();
    engine.cancel();
    lastBeside.ifPresent(Warehouse::cancel);
  }

  @Override
  public void close() {
    onClosing.run();
    if (!sharesEngine) {
      engine.close();
    }
  }

  StoredFailures storedFailures() {
    return storedFailures;
  }

  /** Its hold on the target, where other runs can write the rest. */
  @Internal
  public Optional<Sharing> sharing() {
    return engine.sharing();
  }

  /** Whether the run claimed a source or view only until it had read it, and has done so. */
  @Internal
  public boolean isLetGo(Ref ref) {
    return claim.brief().contains(ref.toString()) && !ledger().holds(ref);
  }

  /** From now on, each source and model is read as the relation that this gives. */
  @Internal
  public void readPast(BiFunction<Bench, Node, String> relations) {
    past = Optional.of(relations);
  }

  Optional<BiFunction<Bench, Node, String>> past() {
    return past;
  }

  Advice advice() {
    return advice;
  }

  private Optional<String> commit() {
    provenance.start();
    return provenance.get().map(Provenance.Stamp::commit);
  }

  Engine engine() {
    return engine;
  }

  @Internal
  public boolean isCancelled() {
    return cancelled.getCount() == 0;
  }

  /** A session whose statements are kept in a file of the run's. */
  @Internal
  public Bench loggedBench(String name) {
    return new Bench(
        this,
        name,
        Optional.of(
            new SqlLog(
                project.workDirectory().resolve("run").resolve(name + ".sql"), logs.add(name))));
  }

  /** Lets go of the target for a while, so that whoever loads its sources can get in. */
  synchronized void pause(Duration time) {
    engine.close();
    try {
      if (cancelled.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new GrainlineException(Outcome.CANCELLED, "cancelled");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GrainlineException(Outcome.CANCELLED, "cancelled", e);
    }
    engine = project.target().open(access, claim);
    sources = sources(project, clock);
    ledger = null;
    onConnecting.run();
  }

  /** The sources of a project, before anything is known of its target. */
  public static Sources sources(Project project, Clock clock) {
    return new Sources(
        project.ingest(clock),
        project.models().stream()
            .filter(Node::quarantines)
            .map(model -> Destination.own(model, project).rejects())
            .collect(toSet()));
  }
}
