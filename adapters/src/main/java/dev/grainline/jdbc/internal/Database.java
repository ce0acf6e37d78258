package dev.grainline.jdbc.internal;

import dev.grainline.config.Settings;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A connection that only reads, in one transaction, and how its database spells names. */
record Database(Connection connection, boolean isPostgres) implements AutoCloseable {
  private static final String DRIVERS = "drivers";

  private static final Pattern PART = Pattern.compile("\"([^\"]+)\"|[^.]+");

  /** A driver may have native code, which a process can load only once. */
  private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  static Database connect(Settings settings, Path project) throws IOException {
    String url = settings.get(JdbcConnector.URL);
    boolean isPostgres = url.startsWith(PostgresAddress.SCHEME);
    Properties login = new Properties();
    settings.find(JdbcConnector.USER).ifPresent(user -> login.setProperty("user", user));
    settings.find(JdbcConnector.PASSWORD).ifPresent(word -> login.setProperty("password", word));
    if (isPostgres) {

      login.setProperty("ApplicationName", "grainline");
      login.setProperty("tcpKeepAlive", "true");
      url = PostgresAddress.withoutParameters(url, login);
    }
    Database database;
    try {
      database = new Database(driver(url, project).connect(url, login), isPostgres);
    } catch (SQLException | RuntimeException e) {
      throw new IOException(e.getMessage() + "\ncheck its url, user and password", e);
    }
    try {
      database.begin();
      return database;
    } catch (SQLException e) {
      database.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Driver driver(String url, Path project) throws IOException, SQLException {
    Path folder = project.resolve(DRIVERS);
    boolean isPostgres = url.startsWith(PostgresAddress.SCHEME);
    try {
      for (ServiceLoader.Provider<Driver> provider :
          ServiceLoader.load(Driver.class, loader(folder)).stream().toList()) {
        if (isPostgres == provider.type().getName().startsWith("org.postgresql.")
            && provider.get().acceptsURL(url)) {
          return provider.get();
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new IOException(
          "a driver cannot be loaded (" + e + ")\nput all the jars that it needs in " + folder, e);
    }
    throw new IOException(
        isPostgres
            ? PostgresAddress.MALFORMED
            : "no driver takes addresses that start with %s\nput the database's JDBC driver, a .jar file, in %s"
                .formatted(url.substring(0, url.indexOf(':', "jdbc:".length()) + 1), folder));
  }

  private static ClassLoader loader(Path folder) throws IOException {
    ClassLoader own = Database.class.getClassLoader();
    if (!Files.isDirectory(folder)) {
      return own;
    }
    List<Path> jars;
    try (Stream<Path> files = Files.list(folder)) {
      jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
    URL[] places = new URL[jars.size()];
    for (int at = 0; at < places.length; at++) {
      places[at] = jars.get(at).toUri().toURL();
    }
    return LOADERS.computeIfAbsent(jars, unused -> new URLClassLoader(places, own));
  }

  /** Outside a transaction, PostgreSQL's driver holds a whole result in memory. */
  private void begin() throws SQLException {
    try {
      connection.setReadOnly(true);
    } catch (SQLException fixedWhenOpened) {
      // Embedded databases refuse. Only queries are sent, and nothing is committed.
    }
    if (connection.getMetaData().supportsTransactions()) {
      connection.setAutoCommit(false);
    }
    if (isPostgres) {
      try (Statement statement = connection.createStatement()) {
        // The driver would take this machine's zone, and a query's rows would depend on that.
        statement.execute("SET TIME ZONE 'UTC'");
      }
    }
  }

  /** A table's name, in which a part without quotes has the case that the database gives it. */
  String table(String name) throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    List<String> parts = new ArrayList<>();
    for (Matcher part = PART.matcher(name); part.find(); ) {
      String word = part.group();
      if (part.group(1) != null) {
        word = part.group(1);
      } else if (database.storesLowerCaseIdentifiers()) {
        word = word.toLowerCase(Locale.ROOT);
      } else if (database.storesUpperCaseIdentifiers()) {
        word = word.toUpperCase(Locale.ROOT);
      }
      parts.add(quote(word));
    }
    return String.join(".", parts);
  }

  String quote(String name) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString().strip();
    return mark.isEmpty() ? name : mark + name.replace(mark, mark + mark) + mark;
  }

  @Override
  public void close() {
    try (connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException lost) {
      // Nothing was written, so nothing is lost with the connection.
    }
  }
}
