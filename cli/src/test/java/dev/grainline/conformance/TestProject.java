package dev.grainline.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.cli.Host;
import dev.grainline.cli.Main;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A throw-away project, driven through the command line in this process. */
public final class TestProject implements AutoCloseable {
  private final TestEngine engine;
  private final String schema;
  private final Path directory;
  private final Map<String, String> environment = new HashMap<>();
  private Clock clock = Clock.systemUTC();
  private String typed = "";

  /** An empty project that starts on 2024-01-01, in UTC. */
  public TestProject(TestEngine engine) {
    this.engine = engine;
    this.schema = engine.newSchema();
    this.directory = io(() -> Files.createTempDirectory("grainline test é ").toRealPath());
    settings("");
  }

  public Path directory() {
    return directory;
  }

  /** The target's schema. Others are dropped with the project if their names contain this one. */
  public String schema() {
    return schema;
  }

  /** Rewrites {@code grainline.yml} with these keys; the name, start and target have defaults. */
  public TestProject settings(String yaml) {
    Predicate<String> has = key -> yaml.lines().anyMatch(line -> line.startsWith(key + ":"));
    return write(
        "grainline.yml",
        (has.test("name") ? "" : "name: test\n")
            + (has.test("start") ? "" : "start: 2024-01-01\n")
            + yaml
            + "\n"
            + (has.test("targets") ? "" : engine.targets(schema)));
  }

  public TestProject write(String path, String content) {
    return write(path, content.getBytes(UTF_8));
  }

  public TestProject write(String path, byte[] content) {
    Path file = directory.resolve(path);
    io(() -> Files.createDirectories(file.getParent()));
    io(() -> Files.write(file, content));
    return this;
  }

  /** The names of the tables and views in a schema, in order. */
  public List<String> tablesIn(String schema) {
    return engine.tablesIn(this, schema).stream().map(String::valueOf).sorted().toList();
  }

  /** The engine's own name for the type of a model's column. */
  public String typeOf(String model, String column) {
    return engine.typeOf(this, model, column);
  }

  /** Writes {@code models/NAME.yml}. */
  public TestProject model(String name, String yaml) {
    return write("models/" + name + ".yml", yaml);
  }

  /** Writes {@code sources/NAME.yml}. */
  public TestProject source(String name, String yaml) {
    return write("sources/" + name + ".yml", yaml);
  }

  /** Writes {@code data/PATH}. */
  public TestProject csv(String path, String... lines) {
    return csv(path, List.of(lines));
  }

  public TestProject csv(String path, List<String> lines) {
    return write("data/" + path, String.join("\n", lines) + "\n");
  }

  /** Adds the source {@code events}, whose rows are {@code user_id,seen_at,amount,device}. */
  public TestProject events(String... rows) {
    csv("events/a.csv", "user_id,seen_at,amount,device", String.join("\n", rows));
    return source(
        "events",
        """
        path: data/events/*.csv
        time: seen_at
        columns: {user_id: int, seen_at: timestamp, amount: int}
        """);
  }

  public String read(String path) {
    return io(() -> Files.readString(directory.resolve(path)));
  }

  /** Deletes a file, or a folder with all that is in it. */
  public TestProject delete(String path) {
    try (Stream<Path> tree = Files.walk(directory.resolve(path))) {
      tree.sorted(Comparator.reverseOrder()).forEach(file -> io(() -> Files.deleteIfExists(file)));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return this;
  }

  /** Stops the commands' clock at an instant such as {@code 2024-01-05T10:00:00Z}. */
  public TestProject at(String instant) {
    return clock(Clock.fixed(Instant.parse(instant), ZoneOffset.UTC));
  }

  public TestProject clock(Clock clock) {
    this.clock = clock;
    return this;
  }

  /** Sets an environment variable; commands see no others. */
  public TestProject env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  /** Sets what commands find on their standard input. */
  public TestProject typing(String text) {
    typed = text;
    return this;
  }

  /** Runs a command in the project's folder, however it ends. */
  public CommandResult attempt(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Host host =
        new Host(
            new StringReader(typed),
            out,
            err,
            directory,
            Map.copyOf(environment),
            clock,
            OptionalInt.empty());
    int status = Main.run(List.of(args), host);
    CommandResult result = new CommandResult(List.of(args), status, out.toString(), err.toString());
    assertThat(result.err()).doesNotContain("\tat ");
    Matcher log = Pattern.compile("The details are in (.*)").matcher(result.err());
    if (log.find()) {
      throw new AssertionError(result + "\n" + read(log.group(1)));
    }
    return result;
  }

  /** Runs a command that must succeed. */
  public CommandResult call(String... args) {
    return fails(0, args);
  }

  /** Runs a command that must end with this exit status. */
  public CommandResult fails(int status, String... args) {
    CommandResult result = attempt(args);
    assertThat(result.status()).as("%s", result).isEqualTo(status);
    return result;
  }

  /** A query's rows, in its order, to compare with {@link Rows#row}. It may use templates. */
  public List<List<Object>> rows(String sql) {
    return Rows.parse(call("sql", "--format", "json", "--", sql).out());
  }

  /** The one value of a query. */
  public Object value(String sql) {
    List<List<Object>> rows = rows(sql);
    assertThat(rows).hasSize(1);
    assertThat(rows.get(0)).hasSize(1);
    return rows.get(0).get(0);
  }

  /** A model's rows, sorted by the columns in turn, with NULL last. */
  public List<List<Object>> table(String model, String columns) {
    return table(model, columns, "true");
  }

  public List<List<Object>> table(String model, String columns, String where) {
    return Rows.sorted(rows("SELECT " + columns + " FROM {{ref." + model + "}} t WHERE " + where));
  }

  /** A model's entry in {@code run_results.json}. */
  public record LastRun(String status, long partitions, long rows, long statements) {}

  public LastRun lastRun(String model) {
    JsonElement results = JsonParser.parseString(read(".grainline/run_results.json"));
    for (JsonElement element : results.getAsJsonObject().getAsJsonArray("models")) {
      JsonObject entry = element.getAsJsonObject();
      if (entry.get("name").getAsString().equals(model)) {
        return new LastRun(
            entry.get("status").getAsString(),
            entry.get("partitions").getAsLong(),
            entry.get("rows").getAsLong(),
            entry.get("statements").getAsLong());
      }
    }
    throw new AssertionError(model + " is not in " + results);
  }

  /** Runs statements in the target's schema behind the product's back, as another tool would. */
  public TestProject execute(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
      for (String sql : statements) {
        statement.execute(engine.respelt(sql));
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return this;
  }

  /** A plain connection to the warehouse. On DuckDB, close it before the next command. */
  public Connection connect() {
    return io(() -> engine.connect(directory, schema));
  }

  @Override
  public void close() {
    try {
      engine.drop(directory, schema);
    } catch (SQLException e) {
      throw new AssertionError(e);
    } finally {
      delete("");
    }
  }

  private interface Action<T> {
    T run() throws IOException, SQLException;
  }

  private static <T> T io(Action<T> action) {
    try {
      return action.run();
    } catch (IOException | SQLException e) {
      throw new AssertionError(e);
    }
  }
}
