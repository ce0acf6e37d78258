package dev.grainline.sources;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.grainline.conformance.TestProject;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/**
 * A new schema in the PostgreSQL of {@code .ci/with-servers}, without which the test is skipped.
 */
public final class Postgres {
  public static final String PASSWORD = "test-db-secret";

  private final String url;

  public Postgres() {
    String server = System.getenv("GRAINLINE_TEST_POSTGRES");
    assumeTrue(server != null, "needs .ci/with-servers");
    String schema = "s" + UUID.randomUUID().toString().substring(0, 8);
    url = server + "?currentSchema=" + schema;
    execute("CREATE SCHEMA " + schema);
  }

  public String url() {
    return url;
  }

  /** Gives the project a connection, {@code app}, whose password is in {@code DB_PASSWORD}. */
  public TestProject connect(TestProject project) {
    return project
        .settings(
            "connections: {app: {type: jdbc, url: '%s', user: tests, password: '${DB_PASSWORD}'}}"
                .formatted(url))
        .env("DB_PASSWORD", PASSWORD);
  }

  public Postgres execute(String sql) {
    try (Connection connection = DriverManager.getConnection(url, "tests", PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return this;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
