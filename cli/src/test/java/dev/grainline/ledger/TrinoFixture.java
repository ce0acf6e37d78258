package dev.grainline.ledger;

import static java.util.stream.Collectors.joining;

import dev.grainline.conformance.Queries;
import dev.grainline.jdbc.TypeSpelling;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has a release build the formats' project on Trino, and writes the warehouse out as statements
 * that make it again. Run it with that release's jars on the class path, and with a server's URL
 * and the format's folder.
 */
public final class TrinoFixture {
  private final Statement trino;
  private final List<String> tables = new ArrayList<>();
  private final List<String> views = new ArrayList<>();

  private TrinoFixture(Statement trino) {
    this.trino = trino;
  }

  static String targets(FormatFixture fixture, String url) {
    return fixture.targets("url: '%s', catalog: iceberg, user: test".formatted(url));
  }

  public static void main(String[] args) throws IOException, SQLException {
    FormatFixture fixture = new FormatFixture(Path.of(args[1]), "trino");
    try (Connection connection = DriverManager.getConnection(args[0], "test", null)) {
      connection.setCatalog("iceberg");
      Statement trino = connection.createStatement();
      FormatFixture.execute(trino, fixture.drops());
      fixture.build(targets(fixture, args[0]));
      TrinoFixture dump = new TrinoFixture(trino);
      for (String schema : fixture.schemas()) {
        dump.dump(schema);
      }
      fixture.write(Stream.concat(dump.tables.stream(), dump.views.stream()).toList());
      FormatFixture.execute(trino, fixture.drops());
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

  private List<String> column(String query) throws SQLException {
    return Queries.column(trino, query, 1);
  }
}
