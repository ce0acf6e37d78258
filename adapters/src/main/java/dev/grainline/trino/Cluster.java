package dev.grainline.trino;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.iceberg.internal.LeaseOwner;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Driver;
import dev.grainline.jdbc.Link;
import io.trino.jdbc.TrinoConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes connections to a target's cluster, all marked as one holder's. */
final class Cluster {
  private static final Pattern SECRET =
      Pattern.compile("(?i).*(password|token|secret|credential|header).*");

  private final io.trino.jdbc.TrinoDriver jdbc = new io.trino.jdbc.TrinoDriver();
  private final Settings target;
  private final Access access;
  private final LeaseOwner holder;
  private final Driver driver;

  Cluster(Settings target, Access access, LeaseOwner holder) {
    this.target = target;
    this.access = access;
    this.holder = holder;
    this.driver = new TrinoResults(secrets(target));
  }

  /** Makes a connection, which loads the HTTP client, and sends nothing. */
  static void loadDriver() {
    try (io.trino.jdbc.TrinoDriver driver = new io.trino.jdbc.TrinoDriver()) {
      driver.connect("jdbc:trino://unused.invalid:443", new Properties()).close();
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  String catalog() {
    return CatalogCache.fold(target.get(TrinoAdapter.CATALOG));
  }

  /** A connection; nothing is sent until its first statement. */
  RetryingClient connect(String tag, Cancellation cancellation) {
    try {
      String tags = "grainline,run:" + access.runId() + ",model:" + tag.replaceAll("[^\\w.-]", "_");
      DriverSettings settings = DriverSettings.of(target, holder.source(), tags);
      TrinoConnection connection =
          (TrinoConnection) jdbc.connect(settings.url(), settings.properties());
      if (connection == null) {
        throw invalid("the url does not start with jdbc:trino://");
      }
      connection.setCatalog(catalog());
      connection.setSchema(CatalogCache.fold(access.places().home()));
      connection.setTimeZoneId(TrinoDialect.zoneName(access.zone()));
      // The driver keeps trying a lost link, which is no use for longer than the lease lasts.
      connection.setNetworkTimeout(
          Runnable::run, (int) Math.min(Integer.MAX_VALUE, Lease.term(target).toMillis()));
      // Counting distinct values at each write costs a second commit; ANALYZE gives the same.
      connection.setSessionProperty(catalog() + ".collect_extended_statistics_on_write", "false");
      target
          .get(TrinoAdapter.SESSION)
          .forEach(each -> connection.setSessionProperty(each.name(), each.value()));
      return new RetryingClient(
          new Link(connection, driver, access.zone(), cancellation), cancellation);
    } catch (SQLException | IllegalArgumentException e) {
      throw invalid(
          driver.explain(new SQLException(e.getMessage(), e.getCause()), "").getMessage());
    }
  }

  private GrainlineException invalid(String reason) {
    return GrainlineException.invalid(
        Diagnostic.error(
                target.at(TrinoAdapter.URL),
                "cannot connect to Trino with this target: " + reason,
                "write the url as jdbc:trino://HOST:PORT; a password or token needs port 443 or properties: {SSL: true}")
            .render());
  }

  private static List<String> secrets(Settings target) {
    List<String> secrets =
        new ArrayList<>(List.of(target.get(TrinoAdapter.PASSWORD), target.get(TrinoAdapter.TOKEN)));
    target.get(TrinoAdapter.PROPERTIES).stream()
        .filter(each -> SECRET.matcher(each.name()).matches())
        .forEach(each -> secrets.add(each.value()));
    Matcher inUrl =
        Pattern.compile("[?&](\\w+)=([^&]*)|//([^/@]*)@").matcher(target.get(TrinoAdapter.URL));
    while (inUrl.find()) {
      if (inUrl.group(3) != null) {
        secrets.add(inUrl.group(3));
      } else if (SECRET.matcher(inUrl.group(1)).matches()) {
        secrets.add(inUrl.group(2));
      }
    }
    secrets.removeIf(String::isEmpty);
    return List.copyOf(secrets);
  }
}
