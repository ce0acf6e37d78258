package dev.grainline.duckdb;

import static dev.grainline.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * An open DuckDB database. The file is usually attached under a fixed name, since DuckDB would name
 * it after the file, and then could not tell {@code analytics.duckdb} from the schema {@code
 * analytics}.
 */
final class DuckDbEngine implements Engine {
  private static final String USUAL_NAME = "grainline_warehouse";
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Pattern HOLDER = Pattern.compile("\\(PID (\\d+)\\)");

  private final DuckDbDriver driver = new DuckDbDriver();
  private final Cancellation cancellation = new Cancellation();
  private final Set<String> schemas = ConcurrentHashMap.newKeySet();
  private final DuckDBConnection root;
  private final Link control;
  private final TableLookups lookups;
  private final Access access;
  private final SearchFolder searched;
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
  private boolean isClosed;
  private String catalog = USUAL_NAME;
  private Optional<FileClaim> claim = Optional.empty();
  private Optional<WarehouseFile> written = Optional.empty();

  private DuckDbEngine(DuckDBConnection root, Access access) {
    this.root = root;
    this.access = access;
    this.searched = SearchFolder.of(access.projectDirectory());
    this.control = new Link(root, driver, access.zone(), new Cancellation());
    this.lookups = new TableLookups(control, () -> catalog);
  }

  static Engine open(Settings target, Access access) {
    Path file =
        access
            .projectDirectory()
            .resolve(target.get(DuckDbAdapter.PATH))
            .toAbsolutePath()
            .normalize();
    DuckDbEngine engine = new DuckDbEngine(start(target, access, file), access);
    try {
      engine.prepare(file);
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** Loads the native library and the driver's classes. */
  static void loadDriver() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
      Class.forName("org.duckdb.DuckDBDriver");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Dialect dialect() {
    return DuckDbDialect.INSTANCE;
  }

  @Override
  public Session session(String tag, Consumer<String> observer) {
    cancellation.check();
    Link link = Optional.ofNullable(idle.pollFirst()).orElseGet(this::connect);
    return new DuckDbSession(
        new Transactions(link, observer, schemas, lookups, this::keep),
        lookups,
        new DuckDbStorage(this));
  }

  private Link connect() {
    DuckDBConnection connection = control.call("connect", unused -> root.duplicate());
    Link link = new Link(connection, driver, access.zone(), cancellation);
    link.execute("USE " + catalog);
    return link;
  }

  private synchronized void keep(Link link) {
    if (isClosed) {
      link.close();
    } else {
      idle.addFirst(link);
    }
  }

  private void closeIdle() {
    Stream.generate(idle::pollFirst).takeWhile(Objects::nonNull).forEach(Link::close);
  }

  @Override
  public void cancel() {
    cancellation.cancel();
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    try {
      closeIdle();
      control.close();
    } finally {
      searched.discard();
      claim.ifPresent(FileClaim::release);
      claim = Optional.empty();
    }
  }

  /** Leaves nothing of deleted rows in the file. No other session may be at work. */
  Optional<Storage.Sizes> rewriteFile() {
    closeIdle();
    return written.map(file -> file.rewrite(() -> attachPatiently(file.path(), true)));
  }

  private static DuckDBConnection start(Settings target, Access access, Path file) {
    Properties properties = new Properties();
    // Results are not streamed: the driver then loses the message of a query that fails midway.
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("storage_compatibility_version", "v1.4.0");
    // Compressing each row group as soon as it is full takes less memory and a little less time.
    properties.setProperty("write_buffer_row_group_count", "1");
    properties.setProperty("max_expression_depth", Integer.toString(DeepStack.DEEPEST));
    properties.setProperty(
        "temp_directory",
        access.mode() == Access.Mode.WRITE
            ? file + ".tmp"
            : Path.of(System.getProperty("java.io.tmpdir"), "grainline-" + UUID.randomUUID())
                .toString());
    target
        .find(DuckDbAdapter.MEMORY_LIMIT)
        .ifPresent(limit -> properties.setProperty("memory_limit", limit));
    target
        .find(DuckDbAdapter.THREADS)
        .ifPresent(count -> properties.setProperty("threads", count.toString()));
    target
        .get(DuckDbAdapter.PROPERTIES)
        .forEach(each -> properties.setProperty(each.name(), each.value()));
    try {
      return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
    } catch (SQLException e) {
      throw GrainlineException.invalid(
          Diagnostic.error(
                  target.at(),
                  "DuckDB refuses this target's settings: "
                      + new DuckDbDriver().explain(e, "").getMessage(),
                  "correct memory_limit, threads or properties")
              .render());
    }
  }

  private void prepare(Path file) {
    control.execute(
        """
        SET GLOBAL TimeZone = %s;
        SET GLOBAL Calendar = 'gregorian';
        SET GLOBAL lambda_syntax = 'ENABLE_SINGLE_ARROW';
        SET GLOBAL file_search_path = %s"""
            .formatted(
                DuckDbDialect.zoneName(access.zone()), Sql.text(searched.path().toString())));
    boolean isWriting = access.mode() == Access.Mode.WRITE;
    if (isWriting || (access.mode() == Access.Mode.READ && Files.exists(file))) {
      attachPatiently(file, isWriting);
      Optional<String> wanted = nameThatViewsUse(file);
      if (wanted.isPresent()) {
        control.execute("DETACH " + catalog);
        catalog = quote(wanted.get());
        attachPatiently(file, isWriting);
      }
      written = Optional.of(new WarehouseFile(file, catalog, control)).filter(unused -> isWriting);
    } else {
      control.execute("ATTACH ':memory:' AS " + catalog);
    }
    control.execute("USE " + catalog + "; DETACH memory");
    schemas.add("main");
    if (access.mode() != Access.Mode.READ) {
      // Made now, so that no two transactions race to make them.
      for (String schema : List.of(access.places().schema(), access.places().internalSchema())) {
        control.execute("CREATE SCHEMA IF NOT EXISTS " + catalog + "." + quote(schema));
        schemas.add(schema);
      }
    }
  }

  /**
   * The name that other programs give the file, if they have left views in it that use that name,
   * as dbt does. It cannot be had where a schema has it too.
   */
  private Optional<String> nameThatViewsUse(Path file) {
    String name = String.valueOf(file.getFileName()).replaceFirst("\\..*", "");
    List<String> taken =
        List.of(
            "",
            "main",
            "memory",
            "system",
            "temp",
            access.places().schema(),
            access.places().internalSchema());
    String select =
        """
        SELECT 1 FROM duckdb_views()
        WHERE NOT internal AND (contains(lower(sql), lower(%1$s) || '.') OR contains(lower(sql), lower(%1$s) || '".'))
          AND NOT EXISTS (FROM duckdb_schemas() WHERE lower(schema_name) = lower(%1$s))
        LIMIT 1"""
            .formatted(Sql.text(name));
    return Optional.of(name)
        .filter(
            unused ->
                taken.stream().noneMatch(name::equalsIgnoreCase)
                    && !control.query(select).isEmpty());
  }

  private void attachPatiently(Path file, boolean isWriting) {
    Path real;
    try {
      Files.createDirectories(
          requireNonNull(file.getParent()).toFile().getCanonicalFile().toPath());
      real = file.toFile().getCanonicalFile().toPath();
    } catch (IOException e) {
      throw GrainlineException.failed(
          "cannot make the folder of the warehouse "
              + file
              + ": check the target's path, and your permissions there");
    }
    WriteAheadLog.prepare(file, isWriting);
    long start = System.nanoTime();
    for (Optional<String> holder = attach(file, real, isWriting);
        holder.isPresent();
        holder = attach(file, real, isWriting)) {
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(access.patience()) >= 0) {
        throw locked(file, holder.get());
      }
      cancellation.pause(POLL);
    }
  }

  private static GrainlineException locked(Path file, String holder) {
    return new GrainlineException(
        Outcome.LOCKED,
        "another run or client%s holds the lock on the warehouse %s\nLet it finish or close it; a run can queue behind it with --wait 10m."
            .formatted(holder, file));
  }

  /** Attaches the file, or else tells what is known of its holder. */
  private Optional<String> attach(Path file, Path real, boolean isWriting) {
    if (claim.isEmpty()) {
      claim = FileClaim.take(real, isWriting, () -> cancellation.cancel(() -> locked(file, "")));
    }
    if (claim.isEmpty()) {
      return Optional.of("");
    }
    boolean isNew = isWriting && file.toFile().length() == 0;
    try {
      control.execute(
          "ATTACH %s AS %s (TYPE duckdb%s)"
              .formatted(Sql.text(file.toString()), catalog, isWriting ? "" : ", READ_ONLY"));
      return Optional.empty();
    } catch (EngineException e) {
      String message = e.getMessage();
      if (!message.contains("Could not set lock") && !message.contains("already open in")) {
        if (isNew && Files.isRegularFile(file, java.nio.file.LinkOption.NOFOLLOW_LINKS)) {
          // A header that was cut short, as on a full disk, would keep every later run out.
          boolean unused = file.toFile().delete();
        }
        throw new EngineException(
            EngineException.Fault.SYSTEM,
            "cannot open the warehouse " + file + ": " + message,
            e.statement(),
            e);
      }
      Matcher holder = HOLDER.matcher(message);
      return Optional.of(holder.find() ? " (process " + holder.group(1) + ")" : "");
    }
  }
}
