package dev.grainline.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.cli.Host;
import dev.grainline.cli.Main;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The runs that make a format's warehouse on a server, and the file of statements that keeps it.
 */
record FormatFixture(Path format, String engine) {
  private static final String END_OF_STATEMENT = ";\n\n";

  /** The name is fixed, because the ledger holds it, and hashes of queries that name it. */
  String schema() {
    return "format_" + format.getFileName();
  }

  List<String> schemas() {
    return List.of(schema() + "_grainline", schema());
  }

  String[] drops() {
    return schemas().stream()
        .map(name -> "DROP SCHEMA IF EXISTS " + name + " CASCADE")
        .toArray(String[]::new);
  }

  /** The lines of {@code grainline.yml} for a target with these further keys. */
  String targets(String keys) {
    return "targets: {server: {type: %s, schema: %s, %s}}\n".formatted(engine, schema(), keys);
  }

  /** Builds the project of format 1, with whichever release is on the class path. */
  void build(String targets) throws IOException {
    Path first = format.resolveSibling("1");
    Path project = Files.createTempDirectory("grainline-format").resolve("project");
    try (Stream<Path> tree = Files.walk(first.resolve("project"))) {
      for (Path file : tree.toList()) {
        Files.copy(file, project.resolveSibling(first.relativize(file)));
      }
    }
    Path settings = project.resolve("grainline.yml");
    Files.writeString(settings, Files.readString(settings) + targets);

    // The runs see two states of the source that is observed.
    Path accounts = project.resolve("data/accounts.csv");
    String latest = Files.readString(accounts);
    Files.writeString(accounts, latest.replace("gold", "free"));
    run(project, "2024-01-03T12:00:00Z", "run", "--date", "2024-01-02");
    Files.writeString(accounts, latest);
    // One of them holds only some of the target.
    run(project, "2024-01-05T12:00:00Z", "run", "-s", "+daily");
    run(project, "2024-01-05T12:00:00Z", "run");
  }

  void write(List<String> statements) throws IOException {
    Files.writeString(file(), String.join(END_OF_STATEMENT, statements) + END_OF_STATEMENT);
  }

  String[] statements() throws IOException {
    return Files.readString(file()).split(END_OF_STATEMENT, 0);
  }

  static void execute(Statement server, String... statements) throws SQLException {
    for (String statement : statements) {
      server.execute(statement);
    }
  }

  private Path file() {
    return format.resolve("warehouse." + engine + ".sql");
  }

  private static void run(Path project, String now, String... args) {
    Writer err = new OutputStreamWriter(System.err, UTF_8);
    Clock clock = Clock.fixed(Instant.parse(now), ZoneOffset.UTC);
    Host host =
        new Host(Reader.nullReader(), err, err, project, Map.of(), clock, OptionalInt.empty());
    if (Main.run(List.of(args), host) != 0) {
      throw new IllegalStateException("the run failed");
    }
  }
}
