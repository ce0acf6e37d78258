package dev.grainline.conformance;

import static dev.grainline.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.grainline.engine.Adapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An engine that test projects are built on. A new adapter joins the suite as one more constant.
 */
public enum TestEngine {
  DUCKDB(
      "duckdb",
      Capability.EMBEDDED,
      Capability.TIMES_OF_DAY,
      Capability.TRANSACTIONS,
      Capability.QUICK_STATEMENTS,
      Capability.ALIASES_IN_GROUP_BY,
      Capability.NESTED_COMMENTS,
      Capability.ANONYMOUS_TYPES) {
    @Override
    String newSchema() {
      return "main";
    }

    @Override
    String target(String schema) {
      return "{}";
    }

    @Override
    String targets(String schema) {
      return "";
    }

    @Override
    Connection connect(Path project, String schema) throws SQLException, IOException {
      Path folder = Files.createDirectories(project.resolve(".grainline"));
      return DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));
    }

    @Override
    void drop(Path project, String schema) {}
  },

  TRINO(
      "trino",
      Capability.REMOTE,
      Capability.TIMES_OF_DAY,
      Capability.TABLE_VERSIONS,
      Capability.ANONYMOUS_TYPES) {
    @Override
    String newSchema() {
      return "t" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }

    @Override
    String target(String schema) {
      return "{url: '%s', catalog: iceberg, schema: %s, user: test}".formatted(trinoUrl(), schema);
    }

    @Override
    String targets(String schema) {
      return """
          default_target: lake
          targets:
            lake: {type: trino, url: '%s', catalog: iceberg, schema: %s, user: test}
          """
          .formatted(trinoUrl(), schema);
    }

    @Override
    Connection connect(Path project, String schema) throws SQLException {
      Connection connection = DriverManager.getConnection(trinoUrl(), "test", null);
      connection.setCatalog("iceberg");
      connection.setSchema(schema);
      return connection;
    }

    @Override
    void drop(Path project, String schema) throws SQLException {
      dropSchemas(connect(project, schema), "SHOW SCHEMAS LIKE '%" + schema + "%'");
    }
  },

  SPARK(
      "spark",
      Capability.TABLE_VERSIONS,
      Capability.ALIASES_IN_GROUP_BY,
      Capability.NESTED_COMMENTS) {
    @Override
    String newSchema() {
      return TRINO.newSchema();
    }

    @Override
    String target(String schema) {
      return "{url: '%s', catalog: iceberg, schema: %s}".formatted(sparkUrl(), schema);
    }

    @Override
    String targets(String schema) {
      return "default_target: lake\ntargets:\n  lake: {type: spark, "
          + target(schema).substring(1)
          + "\n";
    }

    @Override
    Connection connect(Path project, String schema) throws SQLException {
      Connection connection =
          DriverManager.getConnection(
              sparkUrl()
                  + "/?spark.sql.catalog.iceberg.cache-enabled=false;spark.sql.ansi.doubleQuotedIdentifiers=true;spark.sql.timestampType=TIMESTAMP_NTZ;spark.sql.session.timeZone=UTC",
              "test",
              "");
      try (Statement statement = connection.createStatement()) {
        statement.execute("CREATE SCHEMA IF NOT EXISTS iceberg." + schema);
        statement.execute("USE iceberg." + schema);
      }
      return connection;
    }

    @Override
    List<Object> tablesIn(TestProject project, String schema) {
      return project.rows("SHOW NAMESPACES LIKE '" + schema + "'").isEmpty()
          ? List.of()
          : Stream.of("TABLES", "VIEWS")
              .flatMap(kind -> project.rows("SHOW " + kind + " IN " + quote(schema)).stream())
              .map(row -> row.get(1))
              .toList();
    }

    @Override
    String typeOf(TestProject project, String model, String column) {
      return project
          .rows("DESCRIBE %s.%s %s".formatted(project.schema(), model, column))
          .get(1)
          .get(1)
          .toString();
    }

    @Override
    String respelt(String sql) {
      return sql.replaceAll("(?i)\\bvarchar\\b(?!\\()", "string")
          .replaceAll("(?i)timestamp(\\(6\\))? with time zone", "timestamp_ltz")
          .replaceAll("(?i)timestamp\\(6\\)", "timestamp")
          .replaceAll("(?i)double precision", "double");
    }

    @Override
    String schemasLike() {
      return "SHOW NAMESPACES LIKE";
    }

    /**
     * Drops the schemas of its ledgers, which every later project would read. The files go with the
     * server's folder.
     */
    @Override
    void drop(Path project, String schema) throws SQLException {
      try (Connection connection = connect(project, schema);
          Statement spark = connection.createStatement()) {
        for (String own :
            Queries.column(
                spark, "SHOW NAMESPACES IN iceberg LIKE '*" + schema + "*_grainline'", 1)) {
          Queries.emptySparkSchema(spark, own);
          spark.execute("DROP SCHEMA " + own);
        }
      }
    }
  },

  POSTGRES(
      "postgres",
      Capability.TIMES_OF_DAY,
      Capability.TRANSACTIONS,
      Capability.QUICK_STATEMENTS,
      Capability.ALIASES_IN_GROUP_BY,
      Capability.NESTED_COMMENTS) {
    @Override
    String newSchema() {
      return TRINO.newSchema();
    }

    @Override
    String target(String schema) {
      return "{url: '%s', schema: %s, user: builder, password: test-builder-secret}"
          .formatted(postgresUrl(), schema);
    }

    @Override
    String targets(String schema) {
      return "default_target: server\ntargets:\n  server: {type: postgres, "
          + target(schema).substring(1)
          + "\n";
    }

    @Override
    Connection connect(Path project, String schema) throws SQLException {
      Connection connection =
          DriverManager.getConnection(postgresUrl(), "builder", "test-builder-secret");
      connection.setSchema(schema);
      return connection;
    }

    @Override
    void drop(Path project, String schema) throws SQLException {
      dropSchemas(
          connect(project, schema),
          "SELECT nspname FROM pg_namespace WHERE nspname LIKE '%" + schema + "%'");
    }
  };

  private static final String TRINO_URL = "grainline.trino.url";

  private static final String SPARK_URL = "grainline.spark.url";

  private static final String POSTGRES_URL = "grainline.postgres.url";

  private final String type;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set
  private final Set<Capability> capabilities;

  TestEngine(String type, Capability... capabilities) {
    this.type = type;
    this.capabilities = Set.of(capabilities);
  }

  /** The engine of this run of the suite: that of the server which is named, or else DuckDB. */
  public static TestEngine current() {
    if (System.getProperty(SPARK_URL) != null) {
      return SPARK;
    }
    if (System.getProperty(POSTGRES_URL) != null) {
      return POSTGRES;
    }
    return System.getProperty(TRINO_URL) == null ? DUCKDB : TRINO;
  }

  public static String postgresUrl() {
    return requireNonNull(
        System.getProperty(POSTGRES_URL), "run with -Ppostgres, or set " + POSTGRES_URL);
  }

  public static String sparkUrl() {
    return requireNonNull(System.getProperty(SPARK_URL), "run with -Pspark, or set " + SPARK_URL);
  }

  public static String trinoUrl() {
    return requireNonNull(System.getProperty(TRINO_URL), "run with -Ptrino, or set " + TRINO_URL);
  }

  public boolean has(Capability capability) {
    return capabilities.contains(capability);
  }

  Adapter adapter() {
    return Adapter.installed().stream()
        .filter(adapter -> adapter.dialect().name().equals(type))
        .findFirst()
        .orElseThrow();
  }

  List<Object> tablesIn(TestProject project, String schema) {
    return project
        .rows(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = '%s'"
                .formatted(schema))
        .stream()
        .map(row -> row.get(0))
        .toList();
  }

  String typeOf(TestProject project, String model, String column) {
    return project
        .value(
            "SELECT lower(data_type) FROM information_schema.columns WHERE table_schema = '%s' AND table_name = '%s' AND column_name = '%s'"
                .formatted(project.schema(), model, column))
        .toString();
  }

  /** A test's own statement, as the engine takes it from a client other than Grainline. */
  String respelt(String sql) {
    return sql;
  }

  /** The start of a query for the schemas that match the pattern which follows it. */
  String schemasLike() {
    return "SELECT schema_name FROM information_schema.schemata WHERE schema_name LIKE";
  }

  abstract String newSchema();

  /** The adapter's own keys of a target on this engine, as one YAML mapping. */
  abstract String target(String schema);

  /** The lines of {@code grainline.yml} that point a project at this engine. */
  abstract String targets(String schema);

  /** A connection that does not go through the product. */
  abstract Connection connect(Path project, String schema) throws SQLException, IOException;

  /** Drops every schema whose name contains the project's. */
  abstract void drop(Path project, String schema) throws SQLException;

  private static void dropSchemas(Connection connection, String listing) throws SQLException {
    try (connection;
        Statement statement = connection.createStatement()) {
      for (String name : Queries.column(statement, listing, 1)) {
        statement.execute("DROP SCHEMA " + quote(name) + " CASCADE");
      }
    }
  }
}
