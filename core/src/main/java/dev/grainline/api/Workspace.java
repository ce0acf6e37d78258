package dev.grainline.api;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.internal.Claim;
import dev.grainline.environment.Environment;
import dev.grainline.git.Baseline;
import dev.grainline.graph.Selector;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.maintenance.internal.TimeTravel;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.time.Interval;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What every call works with: a project, where it is built, who hears of it, and what stops it. */
record Workspace(
    LoadedProject loaded,
    Optional<String> environment,
    Optional<String> moment,
    Clock clock,
    ProgressListener listener,
    CancellationToken token) {

  Workspace with(ProgressListener other) {
    return new Workspace(loaded, environment, moment, clock, other, token);
  }

  Workspace with(CancellationToken other) {
    return new Workspace(loaded, environment, moment, clock, listener, other);
  }

  Workspace inEnvironment(String name) {
    return new Workspace(loaded, Optional.of(name), moment, clock, listener, token);
  }

  Workspace at(String runOrTag) {
    return new Workspace(loaded, environment, Optional.of(runOrTag), clock, listener, token);
  }

  /** Opens the target for a query, which alone may be of an earlier moment. */
  Warehouse openToQuery() {
    if (moment.isPresent() && environment.isPresent()) {
      throw GrainlineException.invalid(
          "an environment keeps no earlier state: give --at or --env, not both");
    }
    Warehouse warehouse = openToRead();
    try {
      moment.ifPresent(name -> TimeTravel.enter(warehouse, name));
      return warehouse;
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }

  /** The project, in the places where it is to be built. */
  Project project() {
    Project project = loaded.whole();
    return environment.map(name -> Environment.of(project, name)).orElse(project);
  }

  Set<Ref> select(Selection selection) {
    Project project = project();
    Set<Ref> selected =
        Collections.unmodifiableSet(
            Selector.select(
                project.graph(),
                selection.selectors(),
                selection.excluded(),
                revision -> {
                  Baseline baseline = Baseline.of(project, revision);
                  baseline.warning().ifPresent(this::tell);
                  return baseline.changed();
                },
                project.columns()::readers));
    listener.selected(selected);
    return selected;
  }

  void tellWarnings() {
    loaded.problems().forEach(listener::warning);
  }

  void tell(String note) {
    listener.message(
        note.startsWith("warning: ") ? RunListener.Level.WARNING : RunListener.Level.INFO, note);
  }

  /** Shows an environment as its last run left it. */
  Warehouse openToRead() {
    return entered(open(Access.Mode.READ, Duration.ZERO), Environment::view);
  }

  /**
   * Opens the target for a run, or to tell what a run would do.
   *
   * @param from the day or hour that an environment is to be limited to
   */
  Warehouse openToBuild(
      Access.Mode mode,
      Duration patience,
      Optional<Interval> from,
      Optional<EntitySample> sample,
      Claim claim) {
    if (sample.isPresent() && environment.isEmpty()) {
      throw GrainlineException.invalid(
          "--sample is for an environment, never for production: add --env NAME");
    }
    sample.ifPresent(share -> Environment.check(project(), share));
    if (from.isPresent() && environment.isEmpty()) {
      throw GrainlineException.invalid(
          "--from limits an environment: add --env NAME, or recompute a range with backfill");
    }
    return entered(
        open(mode, patience, claim),
        warehouse ->
            Environment.prepare(
                warehouse,
                from.map(Interval::start),
                sample,
                mode == Access.Mode.WRITE,
                this::tell));
  }

  /** Opens the target, so that the token cancels what runs on it. */
  Warehouse open(Access.Mode mode, Duration patience) {
    return open(mode, patience, Claim.EVERYTHING);
  }

  private Warehouse open(Access.Mode mode, Duration patience, Claim claim) {
    Project project = project();
    token.check();
    Supplier<Warehouse> opening = () -> Warehouse.open(project, mode, patience, clock, claim);
    // While it queues behind another run, there is no engine to cancel yet.
    Warehouse warehouse = patience.isZero() ? opening.get() : token.interrupting(opening);
    CancellationToken.Scope scope = token.scope();
    warehouse.whenClosed(scope::close);
    scope.onCancel(warehouse::cancel);
    return warehouse;
  }

  private Warehouse entered(Warehouse warehouse, Consumer<Warehouse> entry) {
    try {
      if (environment.isPresent()) {
        entry.accept(warehouse);
      }
      return warehouse;
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }
}
