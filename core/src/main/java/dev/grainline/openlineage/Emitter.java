package dev.grainline.openlineage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.catalog.ProjectManifest;
import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.ledger.Entry;
import dev.grainline.lineage.Lineage;
import dev.grainline.lineage.StoredColumns;
import dev.grainline.model.Ref;
import dev.grainline.openlineage.JobRun.Transition;
import dev.grainline.project.OpenLineageKeys;
import dev.grainline.project.Project;
import dev.grainline.project.Variables;
import dev.grainline.run.Bench;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunListener;
import dev.grainline.run.RunReport;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tells an OpenLineage consumer of a run. Nothing that goes wrong here changes how the run ends.
 */
public final class Emitter {
  private final Warehouse warehouse;
  private final Project project;
  private final RunListener listener;
  private final List<Transport> transports = new ArrayList<>();
  private final Datasets datasets;
  private final JobRun whole;
  private final Map<String, JobRun> started = new ConcurrentHashMap<>();
  private final Map<String, Instant> ended = new ConcurrentHashMap<>();

  /** For a project that has the key {@code openlineage}. */
  public Emitter(Warehouse warehouse, Map<String, String> environment, RunListener listener) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.listener = listener;
    Settings keys = project.settings().get(OpenLineageKeys.OPENLINEAGE);
    Set<String> unset = new LinkedHashSet<>();
    Function<Key<String>, Optional<String>> read =
        key ->
            keys.find(key)
                .map(text -> Variables.expand(text, environment, unset::add))
                .filter(text -> !text.isBlank());
    this.whole =
        new JobRun(
            read.apply(OpenLineageKeys.NAMESPACE)
                .or(OpenLineageKeys.NAMESPACE::fallback)
                .orElseThrow(),
            project.name(),
            UUID.randomUUID(),
            Optional.empty());
    this.datasets =
        new Datasets(
            project,
            read.apply(OpenLineageKeys.DATASET_NAMESPACE)
                .orElse(project.dialect().name() + "://" + project.targetName()),
            read.apply(OpenLineageKeys.DATABASE).map(name -> name + ".").orElse(""),
            keys.get(OpenLineageKeys.STANDARD));
    Optional<String> file = read.apply(OpenLineageKeys.FILE);
    Optional<String> url = read.apply(OpenLineageKeys.URL);
    Optional<String> token = read.apply(OpenLineageKeys.TOKEN);
    if (unset.isEmpty()) {
      file.ifPresent(name -> transports.add(Transport.toFile(project.directory(), name)));
      url.ifPresent(address -> transports.add(Transport.toUrl(address, token)));
    } else {
      warn("set the environment variable " + String.join(", ", unset));
    }
  }

  /** Makes a run, which must tell the listener that it is given. */
  public RunReport around(Function<RunListener, RunReport> run) {
    if (transports.isEmpty()) {
      return run.apply(listener);
    }
    send(whole.event(Transition.START, now(), List.of(), List.of()));
    Outcome outcome = Outcome.FAILED;
    List<String> problems = List.of();
    try {
      RunReport report = run.apply(new Relay());
      outcome = report.outcome();
      problems = report.problems();
      describe(report);
      return report;
    } finally {
      Transition end =
          switch (outcome) {
            case DONE -> Transition.COMPLETE;
            case CANCELLED -> Transition.ABORT;
            default -> Transition.FAIL;
          };
      started
          .values()
          .forEach(job -> send(job.event(Transition.ABORT, now(), List.of(), List.of())));
      send(
          JobRun.withProblems(
              whole.event(end, now(), List.of(), List.of()),
              end == Transition.FAIL ? problems : List.of()));
      transports.forEach(transport -> transport.finish().ifPresent(this::warn));
    }
  }

  private void describe(RunReport report) {
    try (Bench bench = warehouse.bench("openlineage")) {
      StoredColumns stored = new StoredColumns(bench);
      Lineage lineage = new Lineage(project, stored::of);
      for (ModelResult result : report.models()) {
        if (result.status() == ModelResult.Status.FAILED
            || result.status() == ModelResult.Status.SUCCESS) {
          start(result.name());
        }
        if (started.containsKey(result.name())) {
          end(result, stored, lineage);
        }
      }
      reportTests(bench);
    } catch (GrainlineException unreadable) {
      warn("the warehouse could not be read after the run");
    }
  }

  private JobRun start(String model) {
    return started.computeIfAbsent(
        model,
        name -> {
          JobRun job = whole.child(name);
          Ref ref = Ref.model(name);
          send(
              job.event(
                  Transition.START,
                  ended.getOrDefault(name, now()),
                  inputs(ref).map(datasets::named).toList(),
                  List.of(datasets.named(ref))));
          return job;
        });
  }

  private void end(ModelResult result, StoredColumns stored, Lineage lineage) {
    Ref ref = Ref.model(result.name());
    Optional<List<Column>> columns = stored.of(project.node(ref));
    JsonObject output = datasets.described(ref, columns);
    if (columns.isPresent()) {
      datasets.addLineage(output, lineage.fields(ref));
    }
    datasets.addRowCount(output, ref, result.rows());
    Transition end =
        switch (result.status()) {
          case SUCCESS, UP_TO_DATE -> Transition.COMPLETE;
          case FAILED -> Transition.FAIL;
          case BLOCKED -> Transition.ABORT;
        };
    List<JsonObject> inputs =
        inputs(ref)
            .map(input -> datasets.described(input, stored.of(project.node(input))))
            .toList();
    JsonObject event =
        start(result.name())
            .event(end, ended.getOrDefault(result.name(), now()), inputs, List.of(output));
    send(JobRun.withProblems(event, end == Transition.FAIL ? result.problems() : List.of()));
    started.remove(result.name());
  }

  /** The specification has test results on inputs only, so tests are a job that reads the table. */
  private void reportTests(Bench bench) {
    Map<Ref, Map<String, String>> results = new LinkedHashMap<>();
    for (Entry.Recorded audit :
        warehouse.ledger().entries(bench.session(), Entry.TESTS, Optional.empty())) {
      if (audit.runId().equals(warehouse.runId())) {
        for (JsonElement test : audit.entry().body().getAsJsonArray("tests")) {
          results
              .computeIfAbsent(audit.entry().node(), unused -> new HashMap<>())
              .merge(
                  test.getAsJsonObject().get("name").getAsString(),
                  test.getAsJsonObject().get("status").getAsString(),
                  (earlier, later) -> earlier.equals("passed") ? later : earlier);
        }
      }
    }
    results.forEach(
        (ref, statuses) -> {
          JobRun job = whole.child((ref.isSource() ? ref.toString() : ref.name()) + ".tests");
          Transition end = statuses.containsValue("failed") ? Transition.FAIL : Transition.COMPLETE;
          send(job.event(Transition.START, now(), List.of(datasets.named(ref)), List.of()));
          send(job.event(end, now(), List.of(datasets.tested(ref, statuses)), List.of()));
        });
  }

  private Stream<Ref> inputs(Ref model) {
    return ProjectManifest.inputs(project.node(model)).stream();
  }

  private void send(JsonObject event) {
    transports.forEach(transport -> transport.send(event));
  }

  private void warn(String why) {
    listener.message(RunListener.Level.WARNING, "openlineage did not get every event: " + why);
  }

  private Instant now() {
    return warehouse.clock().instant();
  }

  /** Notes when models start and end, and passes everything on. */
  private final class Relay implements RunListener {
    @Override
    public void started(String name, long partitions) {
      if (project.has(Ref.model(name))) {
        start(name);
      }
      listener.started(name, partitions);
    }

    @Override
    public void advanced(String name, long partitions) {
      listener.advanced(name, partitions);
    }

    @Override
    public void finished(ModelResult result) {
      ended.put(result.name(), now());
      listener.finished(result);
    }

    @Override
    public void message(Level level, String text) {
      listener.message(level, text);
    }
  }
}
