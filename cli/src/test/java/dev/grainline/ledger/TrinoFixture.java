package dev.grainline.ledger;

import static java.util.stream.Collectors.joining;

import dev.grainline.cli.Host;
import dev.grainline.cli.Main;
import dev.grainline.jdbc.TypeSpelling;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has a release build the formats' project on Trino, and writes the warehouse out as statements
 * that make it again. Run it on that release's jars, with a server's URL and the format's folder.
 */
public final class TrinoFixture {
  static final String FILE = "warehouse.trino.sql";
  static final String END_OF_STATEMENT = ";\n\n";

  private final Statement trino;
  private final List<String> tables = new ArrayList<>();
  private final List<String> views = new ArrayList<>();

  private TrinoFixture(Statement trino) {
    this.trino = trino;
  }

  /** The name is fixed, because the ledger holds it, and hashes of queries that name it. */
  static String schema(Path format) {
    return "format_" + format.getFileName();
  }

  static String target(String url, Path format) {
    return "targets: {lake: {type: trino, url: '%s', catalog: iceberg, schema: %s, user: test}}\n"
        .formatted(url, schema(format));
  }

  static List<String> drops(Path format) {
    return schemas(format).map(name -> "DROP SCHEMA IF EXISTS " + name + " CASCADE").toList();
  }

  private static Stream<String> schemas(Path format) {
    return Stream.of(schema(format) + "_grainline", schema(format));
  }

  public static void main(String[] args) throws IOException, SQLException {
    Path format = Path.of(args[1]);
    Path first = format.resolveSibling("1");
    Path project = Files.createTempDirectory("grainline-format").resolve("project");
    try (Stream<Path> tree = Files.walk(first.resolve("project"))) {
      for (Path file : tree.toList()) {
        Files.copy(file, project.resolveSibling(first.relativize(file)));
      }
    }
    Path settings = project.resolve("grainline.yml");
    Files.writeString(settings, Files.readString(settings) + target(args[0], format));

    try (Connection connection = DriverManager.getConnection(args[0], "test", null)) {
      connection.setCatalog("iceberg");
      TrinoFixture fixture = new TrinoFixture(connection.createStatement());
      fixture.execute(drops(format));

      // The runs see two states of the source that is observed.
      Path accounts = project.resolve("data/accounts.csv");
      String latest = Files.readString(accounts);
      Files.writeString(accounts, latest.replace("gold", "free"));
      run(project, "2024-01-03T12:00:00Z", "run", "--date", "2024-01-02");
      Files.writeString(accounts, latest);
      // One of them holds only some of the target.
      run(project, "2024-01-05T12:00:00Z", "run", "-s", "+daily");
      run(project, "2024-01-05T12:00:00Z", "run");

      for (String schema : schemas(format).toList()) {
        fixture.dump(schema);
      }
      fixture.tables.addAll(fixture.views);
      Files.writeString(
          format.resolve(FILE), String.join(END_OF_STATEMENT, fixture.tables) + END_OF_STATEMENT);
      fixture.execute(drops(format));
    }
  }

  private static void run(Path project, String now, String... args) {
    Writer err = new OutputStreamWriter(System.err, StandardCharsets.UTF_8);
    Clock clock = Clock.fixed(Instant.parse(now), ZoneOffset.UTC);
    Host host =
        new Host(Reader.nullReader(), err, err, project, Map.of(), clock, OptionalInt.empty());
    if (Main.run(List.of(args), host) != 0) {
      throw new IllegalStateException("the run failed");
    }
  }

  private void dump(String schema) throws SQLException {
    tables.add("CREATE SCHEMA " + schema);
    String listed = "FROM information_schema.tables WHERE table_schema = '" + schema + "'";
    for (String name :
        column("SELECT table_name " + listed + " AND table_type = 'VIEW' ORDER BY 1")) {
      views.addAll(column("SHOW CREATE VIEW " + schema + "." + name));
    }
    for (String name :
        column("SELECT table_name " + listed + " AND table_type <> 'VIEW' ORDER BY 1")) {
      dump(schema, name);
    }
  }

  /** The server itself writes each value as a literal. */
  private void dump(String schema, String name) throws SQLException {
    String table = schema + "." + name;
    tables.add(
        column("SHOW CREATE TABLE " + table).get(0).replaceFirst(",\\s+location = '[^']*'", ""));
    List<String> literals = new ArrayList<>();
    try (ResultSet columns = trino.executeQuery("DESCRIBE " + table)) {
      while (columns.next()) {
        literals.add(literal('"' + columns.getString(1) + '"', columns.getString(2)));
      }
    }
    List<String> rows =
        column(
            "SELECT '(' || concat_ws(', ', %s) || ')' FROM %s ORDER BY 1"
                .formatted(String.join(", ", literals), table));
    if (!rows.isEmpty()) {
      tables.add("INSERT INTO " + table + " VALUES\n" + String.join(",\n", rows));
    }
  }

  /** SQL for a value's literal. */
  private static String literal(String value, String type) {
    TypeSpelling spelling = TypeSpelling.of(type);
    List<String> parts = spelling.arguments();
    String quoted = "'''' || replace(CAST(%s AS varchar), '''', '''''') || ''''".formatted(value);
    String text =
        switch (spelling.name()) {
          case "array" ->
              "'ARRAY[' || array_join(transform(%s, x -> %s), ', ') || ']'"
                  .formatted(value, literal("x", parts.get(0)));
          case "row" ->
              IntStream.range(0, parts.size())
                  .mapToObj(
                      i -> literal(value + "[" + (i + 1) + "]", parts.get(i).split(" ", 2)[1]))
                  .collect(joining(" || ', ' || ", "'ROW(' || ", " || ')'"));
          case "varbinary" -> "'X''' || to_hex(%s) || ''''".formatted(value);
          case "bigint", "integer" -> "CAST(%s AS varchar)".formatted(value);
          case "varchar" -> quoted;
          default -> "'%s ' || %s".formatted(type.replaceFirst("[( ].*", ""), quoted);
        };
    return "if(%s IS NULL, 'NULL', %s)".formatted(value, text);
  }

  private void execute(List<String> statements) throws SQLException {
    for (String statement : statements) {
      trino.execute(statement);
    }
  }

  private List<String> column(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet results = trino.executeQuery(query)) {
      while (results.next()) {
        values.add(results.getString(1));
      }
    }
    return values;
  }
}
