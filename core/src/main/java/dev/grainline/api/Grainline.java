package dev.grainline.api;

import dev.grainline.catalog.ProjectManifest;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.git.Baseline;
import dev.grainline.model.Ref;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.query.RollupQuery;
import dev.grainline.review.Review;
import dev.grainline.run.Compiler;
import dev.grainline.run.RunReport;
import dev.grainline.run.TestReport;
import dev.grainline.run.TestResult;
import dev.grainline.run.Tester;
import dev.grainline.run.Warehouse;
import dev.grainline.time.Interval;
import dev.grainline.unit.UnitTester;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A project and one of its targets.
 *
 * <pre>{@code
 * Grainline shop = Grainline.open(Path.of("shop"));
 * RunReport report = shop.run();
 * shop.query("SELECT * FROM {{ref.revenue}}", row -> System.out.println(row.values()));
 * }</pre>
 *
 * <p>The project's definitions are read once, when it is opened; open it again to see an edit. Each
 * call connects to the target and lets go of it, so there is nothing to close. An instance never
 * changes, and threads may share it.
 *
 * <p>A call that cannot do its work throws {@link GrainlineException}, whose message is for the
 * user and whose outcome is the command line's exit status. If the project has mistakes, that is an
 * {@link InvalidProjectException}; only {@link #check} and {@link #compile} work on such a project.
 * A model or a test that fails is no exception: the report tells of it.
 */
public final class Grainline {
  private final Workspace workspace;

  private Grainline(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Opens the project in the folder that holds {@code grainline.yml}, on its default target. */
  public static Grainline open(Path directory) {
    return builder(directory).open();
  }

  /** Begins to open a project with other than the defaults. */
  public static Builder builder(Path directory) {
    return new Builder(directory);
  }

  /** The same project, whose calls tell this listener what they do. */
  public Grainline withListener(ProgressListener listener) {
    return new Grainline(workspace.with(listener));
  }

  /** The same project, whose calls stop when this token is cancelled. */
  public Grainline withCancellation(CancellationToken token) {
    return new Grainline(workspace.with(token));
  }

  /** The same project, whose calls work on an environment beside production, as {@code --env}. */
  public Grainline inEnvironment(String name) {
    return new Grainline(workspace.inEnvironment(name));
  }

  /**
   * The same project, whose queries read every model as it stood after a run or under a tag, as
   * {@code --at}.
   */
  public Grainline at(String runOrTag) {
    return new Grainline(workspace.at(runOrTag));
  }

  /** Gives the project's problems, and the part of it that loaded. It writes no file. */
  public Compilation check() {
    return workspace.loaded().compilation();
  }

  /** Compiles every model. */
  public Compilation compile() {
    return compile(Selection.all());
  }

  /**
   * As {@link #check}; with no error, it also writes {@code manifest.json} and the SQL of the
   * selected models. It needs no warehouse.
   */
  public Compilation compile(Selection selection) {
    Compilation checked = check();
    if (checked.hasErrors()) {
      return checked;
    }
    Project project = workspace.loaded().whole();
    Set<Ref> selected = workspace.select(selection);
    Path folder = Compiler.compile(project, selected);
    ProjectManifest.write(project);
    return checked.writtenTo(folder);
  }

  /** Builds every partition that is stale, or missing and ready. */
  public RunReport run() {
    return run(new RunOptions());
  }

  /**
   * Imports new files, and builds what the options ask for. Like the command, it writes {@code
   * run_results.json}, and outside an environment it sends the project's alerts and lineage events.
   *
   * @throws GrainlineException if the run is refused, or another holds the target
   */
  public RunReport run(RunOptions options) {
    return Builds.run(workspace, options.order());
  }

  /** Recomputes a range of partitions, and otherwise does as {@link #run(RunOptions)}. */
  public RunReport backfill(BackfillOptions options) {
    return Builds.run(workspace, options.order());
  }

  /** Tells what {@link #run()} would do, and changes nothing. */
  public Plan plan() {
    return plan(new RunOptions());
  }

  /** Tells what such a run would do, and changes nothing. */
  public Plan plan(RunOptions options) {
    return Builds.plan(workspace, options.order());
  }

  /** Tells what such a backfill would do, and changes nothing. */
  public Plan plan(BackfillOptions options) {
    return Builds.plan(workspace, options.order());
  }

  /**
   * Gives production the very rows that an environment has built and tested, as {@code promote}.
   *
   * @param patience how long to wait for runs that hold either
   * @throws GrainlineException with nothing changed, if that would not be safe
   */
  public List<Promotion> promote(String environment, Duration patience) {
    return Builds.promote(
        workspace, environment, Optional.of(BuildOrder.checkedPatience(patience)));
  }

  /** Tells what {@link #promote} would take, or refuses as it would, and changes nothing. */
  public List<Promotion> planPromotion(String environment) {
    return Builds.promote(workspace, environment, Optional.empty());
  }

  /**
   * Sends the changes that are queued for exports, as {@code export}. A run does that too.
   *
   * @throws GrainlineException if a destination cannot be reached
   */
  public void export(Duration patience) {
    Builds.export(workspace, Optional.empty(), BuildOrder.checkedPatience(patience));
  }

  /** As {@link #export}, and then sends a model's whole table again, for a new subscriber. */
  public void resend(String model, Duration patience) {
    Builds.export(workspace, Optional.of(model), BuildOrder.checkedPatience(patience));
  }

  /** Tells what differs from a git revision in production, as {@code plan --against}. */
  public Review review(String revision, Selection selection) {
    if (workspace.environment().isPresent()) {
      throw GrainlineException.invalid(
          "a review is of the next run in production: leave out the environment");
    }
    Workspace quiet = workspace.with(ProgressListener.NONE);
    return Review.of(Baseline.of(project(), revision), quiet.select(selection), this::openToRead);
  }

  /** Tells where every model stands. */
  public StatusReport status() {
    return status(Selection.all());
  }

  /** Tells which partitions of the selected models are done, missing, stale and failed. */
  public StatusReport status(Selection selection) {
    return Builds.status(workspace, selection);
  }

  /** Runs every test. */
  public TestReport test() {
    return test(new TestOptions());
  }

  /** Runs unit tests, freshness checks, and data tests on what is published. */
  public TestReport test(TestOptions options) {
    Set<Ref> selected = workspace.select(options.selection());
    Interval partitions = options.range();
    workspace.tellWarnings();
    List<TestResult> results = new ArrayList<>();
    try (CancellationToken.Scope scope = workspace.token().scope()) {
      results.addAll(
          new UnitTester(project(), workspace.clock(), workspace.listener())
              .test(selected, scope::onCancel));
    }
    try (Warehouse warehouse = openToRead()) {
      results.addAll(
          new Tester(warehouse, workspace.listener()).test(selected, partitions).results());
    }
    return new TestReport(List.copyOf(results));
  }

  /**
   * Runs one SELECT, and hands over each row as it arrives, so that a result may be of any size. To
   * stop early, throw from the handler; the exception comes out of this method.
   *
   * @param sql a template, as in a model, in which every relation is whole
   */
  public void query(String sql, RowHandler rows) {
    if (sql.isBlank()) {
      throw GrainlineException.invalid("the query is empty: give one SELECT, in quotes");
    }
    try (Warehouse warehouse = workspace.openToQuery()) {
      warehouse.query(sql, rows::header, rows::row);
    }
  }

  /**
   * Aggregates a rollup again. The columns are {@code ds} if it is by period, the dimensions, then
   * the measures.
   *
   * @throws GrainlineException with the reason, if the answer would be wrong
   */
  public void query(RollupQuestion question, RowHandler rows) {
    Function<Warehouse, RollupQuery> query = question.askedOf(project(), workspace::tell);
    try (Warehouse warehouse = workspace.openToQuery()) {
      query.apply(warehouse).run(warehouse, rows::header, rows::row);
    }
  }

  /** The SQL that would answer a question to a rollup. */
  public String explain(RollupQuestion question) {
    Function<Warehouse, RollupQuery> query = question.askedOf(project(), workspace::tell);
    try (Warehouse warehouse = workspace.openToQuery()) {
      return query.apply(warehouse).sql(warehouse);
    }
  }

  /** The loaded project, for the classes that do the work of the other commands. */
  public Project project() {
    return workspace.project();
  }

  /** The models and sources that a selection chooses, in build order, as {@code ls}. */
  public Set<Ref> select(Selection selection) {
    return workspace.select(selection);
  }

  /** Connects to read, for the classes of the other commands. The caller closes it. */
  public Warehouse openToRead() {
    return workspace.openToRead();
  }

  /**
   * Holds the target against runs, for the classes of the other commands. The caller closes it.
   *
   * @param patience how long to wait for a run that holds it
   */
  public Warehouse openToWrite(Duration patience) {
    return workspace.open(Access.Mode.WRITE, patience);
  }

  /** How a project is to be opened. */
  public static final class Builder {
    private final Path directory;
    private final Map<String, String> vars = new LinkedHashMap<>();
    private Optional<String> target = Optional.empty();
    private Map<String, String> environmentVariables = System.getenv();
    private Clock clock = Clock.systemUTC();
    private @Nullable List<Adapter> adapters;
    private @Nullable ProjectFiles files;
    private boolean preloadsDriver;

    private Builder(Path directory) {
      this.directory = directory.toAbsolutePath().normalize();
    }

    /** Chooses a target in place of the project's default, as {@code --target}. */
    public Builder target(String name) {
      target = Optional.of(name);
      return this;
    }

    /** Sets a var over the project's, as {@code --var}. */
    public Builder var(String name, String value) {
      vars.put(name, value);
      return this;
    }

    /** Sets what {@code ${NAME}} in {@code grainline.yml} reads, in place of the process's. */
    public Builder environmentVariables(Map<String, String> variables) {
      environmentVariables = Map.copyOf(variables);
      return this;
    }

    /** Sets the clock that decides which partitions have closed. Its zone is not used. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /** Sets the only engines to use, in place of those on the class path. */
    public Builder adapters(List<Adapter> adapters) {
      this.adapters = List.copyOf(adapters);
      return this;
    }

    /** Reads the definitions from elsewhere than the folder, such as an editor's unsaved text. */
    public Builder files(ProjectFiles files) {
      this.files = files;
      return this;
    }

    /**
     * Loads the target's driver on a second thread while the project is read, which shortens a
     * program that is sure to connect.
     */
    public Builder preloadDriver() {
      preloadsDriver = true;
      return this;
    }

    /** Reads the project. It connects to nothing, and throws nothing for a mistake in the files. */
    public Grainline open() {
      LoadedProject loaded =
          LoadedProject.read(
              directory,
              files == null ? ProjectFiles.in(directory) : files,
              new LoadOptions(target, new LinkedHashMap<>(vars), environmentVariables),
              adapters == null ? Adapter.installed() : adapters,
              preloadsDriver);
      return new Grainline(
          new Workspace(
              loaded,
              Optional.empty(),
              Optional.empty(),
              clock,
              ProgressListener.NONE,
              new CancellationToken()));
    }
  }
}
