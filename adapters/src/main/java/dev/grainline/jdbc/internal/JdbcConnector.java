package dev.grainline.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.spi.Connector;
import java.io.IOException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Any database that has a JDBC driver. No driver is loaded until one is read. */
public final class JdbcConnector implements Connector {
  static final Key<String> URL =
      Key.of(
              "url",
              Shapes.matching(
                  "a JDBC address, such as jdbc:postgresql://HOST/DATABASE",
                  "^jdbc:\\w+:.*$",
                  Optional::of),
              "The database. PostgreSQL's driver is included; any other's jar goes in the project's folder drivers.")
          .required();
  static final Key<String> USER = Key.of("user", Shapes.TEXT, "Who logs in.");
  static final Key<String> PASSWORD = Key.of("password", Shapes.TEXT, "Write it as ${NAME}.");

  /** A secret in an address: a parameter, or a password before the host. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)[?&;:,(][\\w.]*(?:password|pwd|secret|token|key)\\w*=(\\{[^}]*}|[^&;]*)"
              + "|(?<=//)[^/@:?;]*:([^?;]*)@|(?<=:)\\w+/([^@/]*)@");

  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(URL, USER, PASSWORD);
  }

  @Override
  public List<String> secrets(Settings connection) {
    List<String> secrets = new ArrayList<>(List.of(connection.get(URL)));
    connection.find(PASSWORD).ifPresent(secrets::add);
    for (Matcher found = SECRET.matcher(connection.get(URL)); found.find(); ) {
      for (int group = 1; group <= found.groupCount(); group++) {
        String secret = found.group(group);
        if (secret != null) {
          secrets.add(secret);
          secrets.add(URLDecoder.decode(secret.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8));
        }
      }
    }
    return secrets;
  }

  @Override
  public String address(Settings connection) {
    return SECRET.matcher(connection.get(URL)).replaceAll("");
  }

  @Override
  public Relation table(Settings connection, Path project, String name) throws IOException {
    return JdbcRelation.open(
        Database.connect(connection, project), database -> database.table(name));
  }

  @Override
  public Relation query(Settings connection, Path project, String sql) throws IOException {
    String bare = sql.strip().replaceFirst(";(\\s|--[^\\n']*)*$", "");
    return JdbcRelation.open(Database.connect(connection, project), unused -> "(\n" + bare + "\n)");
  }
}
