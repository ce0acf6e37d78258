package dev.grainline.spark.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kyuubi.jdbc.KyuubiHiveDriver;

/** Makes connections to a target, with the settings that Grainline's SQL relies on. */
final class ThriftServer {
  /** The start of the name of a setting whose value is put on each snapshot. */
  static final String LABEL = "spark.sql.iceberg.snapshot-property.grainline.";

  private static final Pattern SECRET =
      Pattern.compile("(?i).*(password|token|secret|credential|header|cookie|key).*");
  private static final Pattern IN_URL = Pattern.compile("[;?#]([^=;?#]+)=([^;?#]+)");

  /** A server with one of these would mix this run's writes with other people's. */
  private static final List<String> FORBIDDEN =
      List.of(
          "spark.wap.id",
          "spark.wap.branch",
          "spark.sql.hive.thriftServer.singleSession",
          "kyuubi.engine.single.spark.session");

  private final Settings target;
  private final Access access;
  private final SparkDriver driver;
  private final Map<String, String> required = new TreeMap<>();

  ThriftServer(Settings target, Access access) {
    this.target = target;
    this.access = access;
    this.driver = new SparkDriver(secrets(target));
    required.putAll(
        Map.of(
            "spark.sql.ansi.enabled", "true",
            "spark.sql.storeAssignmentPolicy", "ANSI",
            "spark.sql.session.timeZone", SparkDialect.zoneName(access.zone()),
            "spark.sql.timestampType", "TIMESTAMP_LTZ",
            "spark.sql.caseSensitive", "false",
            "spark.sql.groupByOrdinal", "true",
            "spark.sql.orderByOrdinal", "true",
            "spark.sql.variable.substitute", "false",
            "spark.sql.parser.escapedStringLiterals", "false",
            "spark.sql.parser.quotedRegexColumnNames", "false"));
    // Or adding two wide decimals would round them.
    required.put("spark.sql.decimalOperations.allowPrecisionLoss", "false");
    // Or grouping a union of bucketed tables would give some groups twice.
    required.put("spark.sql.unionOutputPartitioning", "false");
    // Or the types of wide rows would be cut short.
    required.put("spark.sql.debug.maxToStringFields", Integer.toString(Integer.MAX_VALUE));
    // A session has a catalog of its own, which would otherwise miss other sessions' commits.
    required.put(catalogSetting() + ".cache-enabled", "false");
    // Or a new table would share its folder with one that was renamed away.
    required.put(catalogSetting() + ".unique-table-location", "true");
  }

  String catalog() {
    return target.get(SparkAdapter.CATALOG);
  }

  Link connect(Cancellation cancellation) {
    Link link = new Link(PlainStatements.over(login()), driver, access.zone(), cancellation);
    try {
      link.execute("USE " + quote(catalog()));
      return link;
    } catch (RuntimeException e) {
      link.close();
      throw e instanceof EngineException failure && SparkDriver.isNotFound(failure)
          ? noCatalog()
          : e;
    }
  }

  /** Refuses a server that has not taken the settings, or that lacks Iceberg. */
  void verify(Link link) {
    Map<String, String> actual = new HashMap<>();
    link.query("SET").forEach(row -> actual.put(row.text(0), row.text(1)));
    if (!actual.getOrDefault(catalogSetting(), "").contains("iceberg")) {
      throw noCatalog();
    }
    if (!actual
        .getOrDefault("spark.sql.extensions", "")
        .contains("IcebergSparkSessionExtensions")) {
      throw invalid(
          "the server lacks Iceberg's SQL extensions",
          "start it with spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    }
    required.forEach(
        (name, value) -> {
          if (!value.equalsIgnoreCase(actual.get(name))) {
            throw invalid(
                "the server did not take the setting " + name + "=" + value,
                "take it out of the url, and let sessions set it");
          }
        });
    for (String name : FORBIDDEN) {
      if (!Set.of("", "false").contains(actual.getOrDefault(name, ""))) {
        throw invalid(
            "the server has the setting " + name, "use a server, or a session, without it");
      }
    }
  }

  private Connection login() {
    Properties properties = new Properties();
    String user = target.get(SparkAdapter.USER);
    properties.setProperty("user", user.isEmpty() ? System.getProperty("user.name") : user);
    properties.setProperty("password", target.get(SparkAdapter.PASSWORD));
    for (Named<String> setting : target.get(SparkAdapter.SESSION)) {
      if (!required
          .getOrDefault(setting.name(), setting.value())
          .equalsIgnoreCase(setting.value())) {
        throw invalid(
            "its session sets "
                + setting.name()
                + ", which must be "
                + required.get(setting.name()),
            "take it out");
      }
      properties.setProperty("hiveconf:" + setting.name(), setting.value());
    }
    required.forEach((name, value) -> properties.setProperty("hiveconf:" + name, value));
    properties.setProperty("hiveconf:" + LABEL + "run", access.runId());
    try {
      Connection connection = new KyuubiHiveDriver().connect(url(), properties);
      if (connection == null) {
        throw invalid(
            "the url does not start with jdbc:hive2://", "write it as jdbc:hive2://HOST:PORT");
      }
      return connection;
    } catch (IllegalArgumentException e) {
      throw invalid("the url cannot be read", "write it as jdbc:hive2://HOST:PORT");
    } catch (SQLException e) {
      String reason =
          driver.concealed(Objects.toString(e.getMessage()).lines().findFirst().orElse(""));
      throw new EngineException(
          Fault.SYSTEM,
          explained(reason, "check its url, user and password, and that the server is up"),
          "-- connect",
          null);
    }
  }

  /** The driver takes its own settings only in the url, before any that are for the session. */
  private String url() {
    String[] parts = target.get(SparkAdapter.URL).split("(?=[?#])", 2);
    StringBuilder url =
        new StringBuilder(parts[0].matches("[^/]*//[^/;]*") ? parts[0] + "/" : parts[0]);
    for (Named<String> property : target.get(SparkAdapter.PROPERTIES)) {
      if ((property.name() + property.value()).matches("(?s).*[;?#].*")) {
        throw invalid(
            "the property " + property.name() + " has a ; ? or #, which the driver cannot take",
            "use a value without them");
      }
      url.append(';').append(property.name()).append('=').append(property.value());
    }
    return url + (parts.length == 2 ? parts[1] : "");
  }

  private String catalogSetting() {
    return "spark.sql.catalog." + catalog();
  }

  private GrainlineException noCatalog() {
    return invalid(
        "the server has no Iceberg catalog \"" + catalog() + "\"",
        "name one that it has, or start it with "
            + catalogSetting()
            + "=org.apache.iceberg.spark.SparkCatalog");
  }

  private GrainlineException invalid(String reason, String fix) {
    return GrainlineException.invalid(explained(reason, fix));
  }

  private String explained(String reason, String fix) {
    return driver.concealed(
        Diagnostic.error(
                target.at(SparkAdapter.URL), "cannot use Spark with this target: " + reason, fix)
            .render());
  }

  private static List<String> secrets(Settings target) {
    return Stream.of(
            Stream.of(target.get(SparkAdapter.PASSWORD)),
            Stream.concat(
                    target.get(SparkAdapter.PROPERTIES).stream(),
                    target.get(SparkAdapter.SESSION).stream())
                .filter(each -> SECRET.matcher(each.name()).matches())
                .map(Named::value),
            IN_URL
                .matcher(target.get(SparkAdapter.URL))
                .results()
                .filter(each -> SECRET.matcher(each.group(1)).matches())
                .map(each -> each.group(2)))
        .flatMap(values -> values)
        .filter(value -> !value.isEmpty())
        .toList();
  }
}
