package dev.grainline.postgres.internal;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.internal.Claim;
import dev.grainline.internal.Internal;
import dev.grainline.jdbc.Link;
import java.util.List;

/** A database of a PostgreSQL server. */
public final class PostgresAdapter implements Adapter {
  static final Key<String> URL =
      Key.of("url", Shapes.TEXT, "The database, as jdbc:postgresql://HOST:PORT/DATABASE.")
          .required();
  static final Key<String> SCHEMA =
      Key.of("schema", Shapes.TEXT, "The schema of models that name none.").required();
  static final Key<String> USER =
      Key.of("user", Shapes.TEXT, "Who to connect as. By default, your login name.").orElse("");
  static final Key<String> PASSWORD =
      Key.of("password", Shapes.TEXT, "The user's password, best read from the environment.")
          .orElse("");
  static final Key<List<Named<String>>> PROPERTIES =
      Key.of(
              "properties",
              Shapes.mapOf(Shapes.TEXT),
              "Settings of the JDBC driver, such as sslmode or options.")
          .orElse(List.of());

  @Override
  public Dialect dialect() {
    return PostgresDialect.INSTANCE;
  }

  @Override
  public boolean isEmbedded() {
    return false;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(URL, SCHEMA, USER, PASSWORD, PROPERTIES);
  }

  @Override
  public String schema(Settings target) {
    return target.get(SCHEMA);
  }

  @Override
  public void loadDriver() {
    Link.warmUp();
  }

  @Override
  public Engine open(Settings target, Access access) {
    return open(target, access, Claim.EVERYTHING);
  }

  @Internal
  @Override
  public Engine open(Settings target, Access access, Claim claim) {
    return PostgresEngine.open(target, access, claim);
  }
}
