package dev.grainline.postgres.internal;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.internal.PostgresAddress;
import dev.grainline.model.Places;
import dev.grainline.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Makes connections to a target, with the settings that Grainline's SQL relies on. */
final class Server {
  private static final int OLDEST = 15;

  private final Settings target;
  private final Access access;

  Server(Settings target, Access access) {
    this.target = target;
    this.access = access;
  }

  Link connect(LongNames names, Cancellation cancellation) {
    Connection connection = login();
    AtomicReference<Link> link = new AtomicReference<>();
    TypeCatalog types = new TypeCatalog(select -> requireNonNull(link.get()).query(select), names);
    Link made = new Link(connection, new PostgresDriver(types, names), access.zone(), cancellation);
    link.set(made);
    return made;
  }

  /** Sets a connection up, when it is new and after {@code DISCARD ALL}. */
  void prepare(Link link, String tag) {
    Places places = access.places();
    // An environment uses production's composite types, so that its rows mix with production's.
    String path =
        Sql.quoteAll(
            Stream.of(places.home(), places.internalSchema(), places.production().internalSchema())
                .distinct()
                .map(LongNames::shorten)
                .toList());
    // Compiling the long expressions of a build takes more time than it saves.
    link.execute(
        """
        SELECT set_config(name, value, FALSE) FROM (VALUES
          ('TimeZone', %s), ('search_path', concat_ws(', ', %s, nullif(current_setting('search_path'), ''))), ('application_name', %s),
          ('standard_conforming_strings', 'on'), ('default_transaction_isolation', 'read committed'),
          ('extra_float_digits', '1'), ('bytea_output', 'hex'), ('IntervalStyle', 'postgres'), ('jit', 'off'),
          ('idle_session_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
          ('work_mem', CASE current_setting('work_mem') WHEN '4MB' THEN '64MB' ELSE current_setting('work_mem') END)
        ) AS settings (name, value)"""
            .formatted(
                PostgresDialect.zoneName(access.zone()),
                Sql.text(path),
                Sql.text("grainline " + access.runId() + " " + tag)));
    // A killed client's statement then ends within a second. A server on Windows refuses this.
    link.tidy("SET client_connection_check_interval = 1000");
  }

  static PGConnection own(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class);
  }

  private Connection login() {
    Properties properties = new Properties();
    properties.setProperty("user", target.get(PostgresAdapter.USER));
    properties.setProperty("password", target.get(PostgresAdapter.PASSWORD));
    properties.values().removeIf(""::equals);
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("ApplicationName", "grainline");
    target
        .get(PostgresAdapter.PROPERTIES)
        .forEach(each -> properties.setProperty(each.name(), each.value()));
    try {
      String url = PostgresAddress.withoutParameters(target.get(PostgresAdapter.URL), properties);
      // Values are read from their text, and no statement is sent twice.
      properties.setProperty("binaryTransfer", "false");
      properties.setProperty("prepareThreshold", "0");
      org.postgresql.Driver driver = new org.postgresql.Driver();
      if (!driver.acceptsURL(url)) {
        throw new IOException(PostgresAddress.MALFORMED);
      }
      Connection connection = requireNonNull(driver.connect(url, properties));
      int version = connection.getMetaData().getDatabaseMajorVersion();
      if (version < OLDEST) {
        connection.close();
        throw new IOException(
            "the server is PostgreSQL " + version + "\nuse version " + OLDEST + " or later");
      }
      return connection;
    } catch (IOException e) {
      List<String> lines = Objects.toString(e.getMessage()).lines().toList();
      throw GrainlineException.invalid(explained(lines.get(0), lines.get(lines.size() - 1)));
    } catch (SQLException e) {
      throw new EngineException(
          Fault.SYSTEM,
          explained(
              Objects.toString(e.getMessage()),
              "check its url, user and password, and that the server is up"),
          "-- connect",
          e);
    }
  }

  private String explained(String reason, String fix) {
    return Diagnostic.error(
            target.at(PostgresAdapter.URL),
            "cannot connect to PostgreSQL with this target: " + reason,
            fix)
        .render();
  }
}
