package dev.grainline.project;

import static java.util.Objects.requireNonNull;

import dev.grainline.additivity.Additivity;
import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.graph.Graph;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.Stamps;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.project.internal.OutsideReads;
import dev.grainline.project.internal.ProjectColumns;
import dev.grainline.project.internal.dbt.DbtLink;
import dev.grainline.sql.TableName;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import dev.grainline.time.Interval;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A project, loaded and checked for one target. */
public final class Project {
  /** Stands in where nothing is timed, so that no row is left out by it. */
  private static final Interval NO_START = Interval.parse("1970-01-01").orElseThrow();

  private final Path directory;
  private final ProjectFiles files;
  private final LoadOptions options;
  private final Settings settings;
  private final Target target;
  private final Connections connections;
  private final Places places;
  private final String schemaPrefix;
  private final Templates templates;
  private final ModelTemplates byModel;
  private final Graph graph;
  private final Map<Ref, Node> nodes;
  private final Set<Ref> disabled;
  private final OutsideReads outsideReads;
  private final ProjectColumns columns;
  private final List<Unit> units;
  private final List<Adapter> adapters;
  private final List<Diagnostic> warnings;
  private final List<Diagnostic> errors;

  private Project(
      Path directory,
      ProjectFiles origin,
      LoadOptions options,
      List<Adapter> adapters,
      Consumer<Target> chosen,
      Diagnostics diagnostics) {
    this.adapters = List.copyOf(adapters);
    this.directory = directory;
    this.files = new RememberedFiles(origin);
    this.options = options;
    Settings written = ProjectSettings.read(directory, files, diagnostics);
    this.settings =
        written.has(ProjectKeys.START) ? written : written.with(ProjectKeys.START, NO_START);
    this.target = Target.choose(settings, options, adapters, diagnostics);
    chosen.accept(target);
    this.places = target.places();
    this.schemaPrefix = target.schemaPrefix();
    this.connections = ConnectionKeys.read(settings, options.environment(), diagnostics);
    Declarations declarations = new Declarations(files, diagnostics);
    this.byModel =
        ModelTemplates.of(
                Packages.withMacros(
                    declarations.sqlFiles("macros"), directory, files, settings, diagnostics),
                settings,
                target,
                adapters,
                options)
            .with(new TemplateColumns(this, files));
    this.templates = byModel.shared();
    declarations.read(settings, target, byModel, new DbtLink(directory, settings));
    if (settings.find(AdditivityKeys.STRICT).orElse(false)) {
      diagnostics.refuseDoubts();
    }
    Linker linker = new Linker(declarations, byModel, settings, diagnostics);
    this.graph = linker.graph();
    this.nodes = linker.nodes();
    linker.link();
    TestAssignment.attach(declarations, linker, byModel, diagnostics);
    if (!written.has(ProjectKeys.START)
        && diagnostics.all().stream()
            .noneMatch(each -> each.isError() && each.at().file().equals(written.at().file()))) {
      nodes.values().stream()
          .filter(node -> node.timing().isTimed() || node.calendar().isPresent())
          .findFirst()
          .ifPresent(
              node ->
                  diagnostics.error(
                      written.at(),
                      ProjectKeys.FILE + " needs \"start\", since " + node.ref() + " is timed",
                      "add start: and the first day to build, such as 2024-01-01"));
    }
    for (Key<List<SqlSource>> hooks : List.of(ProjectKeys.ON_RUN_START, ProjectKeys.ON_RUN_END)) {
      settings
          .get(hooks)
          .forEach(sql -> new WholeQueries(templates, graph).expand(sql, Set.of(), diagnostics));
    }
    this.disabled = Set.copyOf(declarations.disabled());
    this.outsideReads = OutsideReads.check(nodes.values(), dialect().name(), diagnostics);

    this.columns = new ProjectColumns(this, files);
    this.units = Unit.of(nodes.values(), diagnostics);
    TableClashes.check(this, diagnostics);
    models().forEach(model -> ForeignSql.check(model, dialect(), diagnostics));
    models().forEach(model -> UnitTest.check(model, this, diagnostics));
    models().forEach(model -> exports(model, diagnostics));
    OpenLineageKeys.check(settings, diagnostics);
    AlertKeys.check(settings, graph, diagnostics);
    for (SourceNode source : sources()) {
      readySql(source, diagnostics);
      connections.check(source.declared(), diagnostics);
      Stamps.check(source.declared(), diagnostics);
    }
    this.warnings = diagnostics.all().stream().filter(each -> !each.isError()).toList();
    this.errors = diagnostics.all().stream().filter(Diagnostic::isError).toList();
  }

  private Project(Project other, Places places) {
    this.directory = other.directory;
    this.files = other.files;
    this.options = other.options;
    this.settings = other.settings;
    this.target = other.target;
    this.connections = other.connections;
    this.places = places;
    this.schemaPrefix = other.schemaPrefix;
    this.templates = other.templates;
    this.byModel = other.byModel;
    this.graph = other.graph;
    this.nodes = other.nodes;
    this.disabled = other.disabled;
    this.outsideReads = other.outsideReads;
    this.columns = other.columns;
    this.units = other.units;
    this.adapters = other.adapters;
    this.warnings = other.warnings;
    this.errors = other.errors;
  }

  /**
   * Loads the project in a folder.
   *
   * @throws GrainlineException with every mistake in it
   */
  public static Project load(Path directory, LoadOptions options) {
    return load(directory, options, target -> {});
  }

  /** Loads the project in a folder, and tells of its target before its models are read. */
  public static Project load(Path directory, LoadOptions options, Consumer<Target> chosen) {
    return new Project(
            directory,
            ProjectFiles.in(directory),
            options,
            Adapter.installed(),
            chosen,
            new Diagnostics())
        .whole();
  }

  /** Loads a project whose files, such as those of another revision, may not be in its folder. */
  public static Project load(
      Path directory, ProjectFiles files, LoadOptions options, List<Adapter> adapters) {
    return new Project(directory, files, options, adapters, target -> {}, new Diagnostics())
        .whole();
  }

  /**
   * Loads the sources and models that have no mistake in them or upstream, and reports the rest.
   *
   * @throws GrainlineException if not even {@code grainline.yml} can be read
   */
  @Internal
  public static Project loadWhatFits(
      Path directory,
      ProjectFiles files,
      LoadOptions options,
      List<Adapter> adapters,
      Consumer<Target> chosen,
      Diagnostics diagnostics) {
    return new Project(directory, files, options, adapters, chosen, diagnostics);
  }

  /**
   * This project, if all of it loaded.
   *
   * @throws GrainlineException with every mistake in it
   */
  @Internal
  public Project whole() {
    Diagnostics mistakes = new Diagnostics();
    errors.forEach(mistakes::add);
    mistakes.throwErrors();
    return this;
  }

  /** A project's connections, read from {@code grainline.yml} alone. */
  @Internal
  public static Connections connections(Path directory, Map<String, String> environment) {
    Diagnostics diagnostics = new Diagnostics();
    Settings settings = ProjectSettings.read(directory, ProjectFiles.in(directory), diagnostics);
    Connections connections = ConnectionKeys.read(settings, environment, diagnostics);
    diagnostics.throwErrors();
    return connections;
  }

  /** Whether these files are a project's, right or wrong. */
  public static boolean isIn(ProjectFiles files) {
    return ProjectSettings.find(files).isPresent();
  }

  /** The same project, built in other places of its target. */
  public Project in(Places other) {
    return new Project(this, other);
  }

  public LoadOptions options() {
    return options;
  }

  /** The engines that it was loaded with, which are all that may be used on its behalf. */
  public List<Adapter> adapters() {
    return adapters;
  }

  public Path directory() {
    return directory;
  }

  /** The folder of what is not kept in git: the default warehouse, SQL, results and logs. */
  public Path workDirectory() {
    return workDirectory(directory);
  }

  @Internal
  public static Path workDirectory(Path project) {
    return project.resolve(".grainline");
  }

  public String name() {
    return settings.get(ProjectKeys.NAME);
  }

  /** The keys of {@code grainline.yml}. */
  public Settings settings() {
    return settings;
  }

  public ZoneId zone() {
    return settings.get(ProjectKeys.TIME_ZONE);
  }

  public LocalDateTime start() {
    return settings.get(ProjectKeys.START).start();
  }

  public Target target() {
    return target;
  }

  /** What reading its sources needs to know. */
  @Internal
  public Ingest ingest(Clock clock) {
    Adapter own = target.adapter();
    Adapter embedded =
        own.isEmbedded()
            ? own
            : adapters.stream().filter(Adapter::isEmbedded).findFirst().orElse(own);
    return new Ingest(
        directory, places, zone(), start(), clock, embedded, own.isEmbedded(), connections);
  }

  /** Where a model's changes are sent. An environment sends nothing. */
  @Internal
  public List<ExportTarget> exports(ModelNode model) {
    return places.isEnvironment() ? List.of() : exports(model, new Diagnostics());
  }

  private List<ExportTarget> exports(ModelNode model, Diagnostics diagnostics) {
    return ExportTarget.of(model, connections, target.name(), Target.names(settings), diagnostics);
  }

  public String targetName() {
    return target.name();
  }

  public Places places() {
    return places;
  }

  public Dialect dialect() {
    return target.adapter().dialect();
  }

  public Templates templates() {
    return templates;
  }

  /** Who is computed from whom; what tests read is not in it. */
  public Graph graph() {
    return graph;
  }

  /** Each model's measures, and how they add up. */
  public Additivity additivity() {
    return new Additivity(ref -> Inference.of(node(ref)));
  }

  /** The columns of its sources and models, and where each comes from. */
  @Internal
  public ProjectColumns columns() {
    return columns;
  }

  public List<Diagnostic> warnings() {
    return warnings;
  }

  public boolean has(Ref ref) {
    return nodes.containsKey(ref);
  }

  /** The files that it was loaded from, as they were then. */
  @Internal
  public ProjectFiles files() {
    return files;
  }

  /** The models whose files are there, but which are not enabled. */
  public Set<Ref> disabled() {
    return disabled;
  }

  /** What its models read that no edge tells of. */
  @Internal
  public OutsideReads outsideReads() {
    return outsideReads;
  }

  public Node node(Ref ref) {
    return find(nodes, ref);
  }

  public List<SourceNode> sources() {
    return nodes.values().stream()
        .filter(SourceNode.class::isInstance)
        .map(SourceNode.class::cast)
        .toList();
  }

  /** The models, in build order. */
  public List<ModelNode> models() {
    return units.stream().flatMap(unit -> unit.members().stream()).toList();
  }

  /** The models as they are published, in build order. */
  public List<Unit> units() {
    return units;
  }

  /** Where a model belongs. An environment has one schema, so there its name is its own. */
  public TableName table(ModelNode model) {
    if (places.isEnvironment()) {
      return new TableName(places.schema(), model.name());
    }
    Model declared = model.declared();
    return new TableName(
        declared
            .find(ModelKeys.SCHEMA)
            .map(schema -> schemaPrefix + schema)
            .orElse(places.schema()),
        declared.find(ModelKeys.ALIAS).orElse(model.name()));
  }

  /** Expands SQL from outside the project's files, in which relations are whole. */
  public Template query(String origin, String sql) {
    Diagnostics diagnostics = new Diagnostics();
    Template template =
        new WholeQueries(templates, graph)
            .expand(new SqlSource(Text.of(origin, sql)), Set.of(), diagnostics);
    diagnostics.throwErrors();
    return template;
  }

  /** The SQL of a source's sensor, if it has such. */
  public Optional<Template> readySql(SourceNode source) {
    return readySql(source, new Diagnostics());
  }

  static Node find(Map<Ref, Node> nodes, Ref ref) {
    Ref owner = RejectsNode.owner(ref);
    Node node = requireNonNull(nodes.get(owner), ref::toString);
    return owner.equals(ref) ? node : RejectsNode.of(node);
  }

  private Optional<Template> readySql(SourceNode source, Diagnostics diagnostics) {
    return SourceKeys.readySql(source.declared())
        .map(
            sql ->
                new WholeQueries(templates, graph)
                    .expand(
                        sql,
                        Set.of(Template.Kind.THIS, Template.Kind.DS, Template.Kind.NEXT_DS),
                        diagnostics));
  }

  private Project(Project other, ProjectFiles files, Linker linker, Set<Ref> changed) {
    this.directory = other.directory;
    this.files = files;
    this.options = other.options;
    this.settings = other.settings;
    this.target = other.target;
    this.connections = other.connections;
    this.places = other.places;
    this.schemaPrefix = other.schemaPrefix;
    this.templates = other.templates;
    this.byModel = other.byModel;
    this.graph = linker.graph();
    this.nodes = linker.nodes();
    this.disabled = other.disabled;
    this.outsideReads = other.outsideReads;
    this.units = other.units;
    this.adapters = other.adapters;
    this.warnings = other.warnings;
    this.errors = other.errors;
    this.columns = other.columns.without(changed, this, files);
  }

  /**
   * This project with some sources and models read again, for an editor. Their readers stay as they
   * were linked, and nothing is checked that concerns the project as a whole, so it cannot be
   * built.
   *
   * @param some lists only the files of those, with their tests, and reads any
   * @param diagnostics takes their mistakes, but for those of {@link #columns}
   */
  @Internal
  public Project reread(ProjectFiles some, Diagnostics diagnostics) {
    Declarations declarations = new Declarations(some, diagnostics);
    declarations.read(settings, target, byModel, new DbtLink(directory, settings));
    if (settings.find(AdditivityKeys.STRICT).orElse(false)) {
      diagnostics.refuseDoubts();
    }
    Linker linker =
        new Linker(
            declarations,
            new Linker.Earlier(graph, nodes, disabled),
            byModel,
            settings,
            diagnostics);
    linker.link();
    TestAssignment.attach(declarations, linker, byModel, diagnostics);
    Project reread = new Project(this, some, linker, declarations.all().keySet());
    List<Node> linked =
        declarations.all().keySet().stream().filter(reread::has).map(reread::node).toList();
    OutsideReads.check(linked, dialect().name(), diagnostics);
    for (Node node : linked) {
      if (node instanceof ModelNode model) {
        ForeignSql.check(model, dialect(), diagnostics);
        UnitTest.check(model, reread, diagnostics);
      }
    }
    return reread;
  }

  /** The names of the vars that every model has. */
  @Internal
  public Set<String> varNames() {
    return byModel.declared().overriddenBy(options.vars()).names();
  }
}
