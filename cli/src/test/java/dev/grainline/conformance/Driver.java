package dev.grainline.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.engine.internal.CellText;
import dev.grainline.engine.internal.Claim;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import dev.grainline.plan.internal.Claims;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.run.Bench;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunListener;
import dev.grainline.run.Runner;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs a test project through the public classes, so that its engine can be made to die. */
final class Driver implements AutoCloseable {
  static final int NEVER = Integer.MAX_VALUE;

  /** How a command ended: with an outcome, or killed. */
  record Ending(Optional<Outcome> outcome, List<String> errors) {}

  private final TestProject files;
  private final Faults.Mode mode;
  private final int threads;
  private Engine kept;

  Driver(TestProject files, Faults.Mode mode) {
    this(files, mode, 1);
  }

  /** Only with one thread does a number name the same statement every time. */
  Driver(TestProject files, Faults.Mode mode, int threads) {
    this.threads = threads;
    this.files = files;
    this.mode = mode;
  }

  Faults.Mode mode() {
    return mode;
  }

  TestProject files() {
    return files;
  }

  Ending run(Function<Set<Ref>, Request> request, int killAt) {
    return run(load(killAt), request, Claim.EVERYTHING, Duration.ZERO);
  }

  /** A run of some models, on the files as they are now, that claims only what it needs. */
  Supplier<Ending> beside(
      Request request, Duration patience, int killAt, IntConsumer beforeStatement) {
    Project project = load(killAt, beforeStatement);
    return () -> {
      try {
        return run(project, all -> request, Claims.of(project, request, true), patience);
      } catch (GrainlineException error) {
        return new Ending(Optional.of(error.outcome()), List.of(error.getMessage()));
      }
    };
  }

  private Ending run(
      Project project, Function<Set<Ref>, Request> request, Claim claim, Duration patience) {
    Set<Ref> all = project.models().stream().map(Node::ref).collect(Collectors.toSet());
    List<String> errors = new CopyOnWriteArrayList<>();
    try (Warehouse warehouse =
        Warehouse.open(project, Access.Mode.WRITE, patience, Clock.systemUTC(), claim)) {
      return new Ending(
          Optional.of(
              new Runner(warehouse, new Errors(errors), threads)
                  .run(request.apply(all), Duration.ZERO)
                  .outcome()),
          errors);
    } catch (Faults.Kill killed) {
      return new Ending(Optional.empty(), errors);
    }
  }

  /** Runs another command, and tells whether it came to its end. */
  boolean finishes(int killAt, BiConsumer<Warehouse, RunListener> command) {
    try (Warehouse warehouse =
        Warehouse.open(load(killAt), Access.Mode.WRITE, Duration.ZERO, Clock.systemUTC())) {
      command.accept(warehouse, new Errors(new ArrayList<>()));
      return true;
    } catch (Faults.Kill killed) {
      return false;
    }
  }

  /** Runs everything, which must succeed. */
  void catchUp() {
    Ending ending = run(Driver::everything, NEVER);
    assertThat(ending.outcome()).as("%s", ending.errors()).contains(Outcome.DONE);
  }

  static Request everything(Set<Ref> all) {
    return new Request.CatchUp(all, Optional.empty());
  }

  /** What readers see: the sorted rows of each partition of each model, as {@code model/ds}. */
  Map<String, List<String>> visible(Predicate<ModelNode> wanted) {
    Project project = load(NEVER);
    Map<String, List<String>> partitions = new TreeMap<>();
    try (Warehouse warehouse =
            Warehouse.open(project, Access.Mode.READ, Duration.ZERO, Clock.systemUTC());
        Bench bench = warehouse.bench("test")) {
      Set<String> tables =
          bench.session().tables(project.places().schema()).stream()
              .map(TableName::name)
              .collect(Collectors.toSet());
      for (ModelNode model : project.models()) {
        if (wanted.test(model) && tables.contains(model.name())) {
          List<String> names = new ArrayList<>();
          bench.session().stream(
              "SELECT * FROM " + project.table(model).sql(),
              columns -> names.addAll(Column.names(columns)),
              row -> {
                int ds =
                    model.timing().form() == Timing.Form.PARTITIONED ? names.indexOf("ds") : -1;
                String text =
                    IntStream.range(0, names.size())
                        .mapToObj(i -> names.get(i) + "=" + row.get(i))
                        .collect(joining(" "));
                partitions
                    .computeIfAbsent(
                        model.name() + "/" + (ds < 0 ? "" : row.text(ds)),
                        unused -> new ArrayList<>())
                    .add(text);
              });
        }
      }
    }
    partitions.values().forEach(Collections::sort);
    return partitions;
  }

  /** The rows of each model that is built and wanted, as sorted JSON. */
  Map<String, List<String>> json(Predicate<String> wanted) {
    Project project = load(NEVER);
    Map<String, List<String>> tables = new TreeMap<>();
    try (Warehouse warehouse =
            Warehouse.open(project, Access.Mode.READ, Duration.ZERO, Clock.systemUTC());
        Bench bench = warehouse.bench("test")) {
      for (ModelNode model : project.models()) {
        if (wanted.test(model.name()) && !warehouse.states().get(model.ref()).built().isEmpty()) {
          List<Column> columns = new ArrayList<>();
          List<String> rows = new ArrayList<>();
          bench.session().stream(
              "SELECT * FROM " + project.table(model).sql(),
              columns::addAll,
              row -> rows.add(CellText.json(row, new SqlType.RowOf(columns))));
          tables.put(model.name(), rows.stream().sorted().toList());
        }
      }
    }
    return tables;
  }

  @Override
  public void close() {
    if (kept != null) {
      kept.close();
    }
  }

  /**
   * Opening DuckDB is most of a small run, so it stays open unless its own recovery is the point.
   */
  private Engine engine(Supplier<Object> open) {
    if (mode == Faults.Mode.NATIVE) {
      return (Engine) open.get();
    }
    kept = kept == null ? (Engine) open.get() : kept;
    return Faults.unclosed(kept);
  }

  private Project load(int killAt) {
    return load(killAt, number -> {});
  }

  private Project load(int killAt, IntConsumer beforeStatement) {
    List<Adapter> adapters = new Faults(mode, killAt, beforeStatement).adapters(this::engine);
    Path directory = files.directory();
    return Project.load(
        directory,
        ProjectFiles.in(directory),
        new LoadOptions(Optional.empty(), Map.of(), Map.of()),
        adapters);
  }

  private record Errors(List<String> errors) implements RunListener {
    @Override
    public void started(String name, long partitions) {}

    @Override
    public void advanced(String name, long partitions) {}

    @Override
    public void finished(ModelResult result) {}

    @Override
    public void message(Level level, String text) {
      if (level == Level.ERROR) {
        errors.add(text);
      }
    }
  }
}
