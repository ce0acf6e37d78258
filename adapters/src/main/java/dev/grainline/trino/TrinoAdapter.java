package dev.grainline.trino;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.internal.Claim;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.internal.Internal;
import dev.grainline.jdbc.Link;
import java.util.List;

/** An Iceberg catalog of a Trino cluster. */
public final class TrinoAdapter implements Adapter {
  static final Key<String> URL =
      Key.of("url", Shapes.TEXT, "The coordinator, as jdbc:trino://HOST:PORT.").required();
  static final Key<String> CATALOG =
      Key.of("catalog", Shapes.TEXT, "The Iceberg catalog that holds the tables.").required();
  static final Key<String> SCHEMA =
      Key.of("schema", Shapes.TEXT, "The schema of models that name none.").required();
  static final Key<String> USER =
      Key.of(
              "user",
              Shapes.TEXT,
              "Who to connect as. By default, the token's subject or your login name.")
          .orElse("");
  static final Key<String> PASSWORD =
      Key.of(
              "password",
              Shapes.TEXT,
              "The user's password, best read from the environment. It needs TLS.")
          .orElse("");
  static final Key<String> TOKEN =
      Key.of("token", Shapes.TEXT, "An access token, in place of a password. It needs TLS.")
          .orElse("");
  static final Key<List<Named<String>>> PROPERTIES =
      Key.of("properties", Shapes.mapOf(Shapes.TEXT), "Settings of the JDBC driver, such as SSL.")
          .orElse(List.of());
  static final Key<List<Named<String>>> SESSION =
      Key.of(
              "session",
              Shapes.mapOf(Shapes.TEXT),
              "Session properties, such as query_max_run_time.")
          .orElse(List.of());

  @Override
  public Dialect dialect() {
    return TrinoDialect.INSTANCE;
  }

  @Override
  public boolean isEmbedded() {
    return false;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(URL, CATALOG, SCHEMA, USER, PASSWORD, TOKEN, PROPERTIES, SESSION, Lease.SECONDS);
  }

  @Override
  public String schema(Settings target) {
    return target.get(SCHEMA);
  }

  @Override
  public void loadDriver() {
    Link.warmUp();
    Cluster.loadDriver();
  }

  @Override
  public Engine open(Settings target, Access access) {
    return open(target, access, Claim.EVERYTHING);
  }

  @Internal
  @Override
  public Engine open(Settings target, Access access, Claim claim) {
    return TrinoEngine.open(target, access, claim);
  }
}
