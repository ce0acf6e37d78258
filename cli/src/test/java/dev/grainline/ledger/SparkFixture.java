package dev.grainline.ledger;

import dev.grainline.conformance.Queries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** As {@link TrinoFixture}, on a Spark Thrift server. */
public final class SparkFixture {
  private static final String TO_THE_MICROSECOND =
      "map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')";

  /** What Iceberg says of a table's or a view's files, and would refuse to be told. */
  private static final String PLACES =
      "\\nLOCATION '[^']*'|\\s+'(current-snapshot-id|format|location|provider)' = '[^']*',";

  private final Statement spark;
  private final List<String> tables = new ArrayList<>();
  private final List<String> views = new ArrayList<>();

  private SparkFixture(Statement spark) {
    this.spark = spark;
  }

  static String targets(FormatFixture fixture, String url) {
    return fixture.targets("url: '%s', catalog: iceberg".formatted(url));
  }

  public static void main(String[] args) throws IOException, SQLException {
    FormatFixture fixture = new FormatFixture(Path.of(args[1]), "spark");
    try (Connection connection = connect(args[0])) {
      SparkFixture dump = new SparkFixture(connection.createStatement());
      dump.empty(fixture);
      fixture.build(targets(fixture, args[0]));
      for (String schema : fixture.schemas()) {
        dump.dump(schema);
      }
      fixture.write(Stream.concat(dump.tables.stream(), dump.views.stream()).toList());
    }
  }

  /** Makes a format's warehouse again. */
  static void restore(FormatFixture fixture, String url) throws IOException, SQLException {
    try (Connection connection = connect(url);
        Statement spark = connection.createStatement()) {
      new SparkFixture(spark).empty(fixture);
      FormatFixture.execute(spark, fixture.statements());
    }
  }

  private static Connection connect(String url) throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            url
                + "/?spark.sql.catalog.iceberg.cache-enabled=false;spark.sql.variable.substitute=false;spark.sql.session.timeZone=UTC",
            "test",
            "");
    try (Statement statement = connection.createStatement()) {
      statement.execute("USE iceberg");
    }
    return connection;
  }

  private void empty(FormatFixture fixture) throws SQLException {
    for (String schema : fixture.schemas()) {
      spark.execute("CREATE SCHEMA IF NOT EXISTS iceberg." + schema);
      Queries.emptySparkSchema(spark, "iceberg." + schema);
    }
  }

  private void dump(String schema) throws SQLException {
    for (String view : names("VIEW", schema)) {
      views.add(definition(view));
    }
    for (String table : names("TABLE", schema)) {
      tables.add(definition(table));
      List<String> rows =
          Queries.column(
              spark,
              "SELECT to_json(struct(*), %s) FROM %s ORDER BY 1"
                  .formatted(TO_THE_MICROSECOND, table),
              1);
      if (!rows.isEmpty()) {
        String type =
            Queries.column(spark, "SELECT typeof(struct(*)) FROM " + table + " LIMIT 1", 1).get(0);
        tables.add(
            "INSERT INTO %s SELECT inline(from_json(%s, 'array<%s>', %s))"
                .formatted(
                    table,
                    literal("[\n" + String.join(",\n", rows) + "]"),
                    type,
                    TO_THE_MICROSECOND));
      }
    }
  }

  private List<String> names(String kind, String schema) throws SQLException {
    return Queries.column(spark, "SHOW %sS IN iceberg.%s".formatted(kind, schema), 2).stream()
        .sorted()
        .map(name -> "iceberg." + schema + "." + name)
        .toList();
  }

  private String definition(String name) throws SQLException {
    return Queries.column(spark, "SHOW CREATE TABLE " + name, 1)
        .get(0)
        .replaceAll(PLACES, "")
        .strip();
  }

  private static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
