package dev.grainline.spark.internal;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.internal.Claim;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.jdbc.Link;
import java.util.List;

/** An Iceberg catalog of a Spark Thrift server, or of Kyuubi. */
public final class SparkAdapter implements Adapter {
  static final Key<String> URL =
      Key.of("url", Shapes.TEXT, "The Thrift server or Kyuubi, as jdbc:hive2://HOST:PORT.")
          .required();
  static final Key<String> CATALOG =
      Key.of("catalog", Shapes.TEXT, "The Iceberg catalog that holds the tables.").required();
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
              "Settings of the JDBC driver, such as ssl or transportMode.")
          .orElse(List.of());
  static final Key<List<Named<String>>> SESSION =
      Key.of(
              "session",
              Shapes.mapOf(Shapes.TEXT),
              "Spark settings for each session, such as spark.sql.shuffle.partitions.")
          .orElse(List.of());

  @Override
  public Dialect dialect() {
    return SparkDialect.INSTANCE;
  }

  @Override
  public boolean isEmbedded() {
    return false;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(URL, CATALOG, SCHEMA, USER, PASSWORD, PROPERTIES, SESSION, Lease.SECONDS);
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

  @Override
  public Engine open(Settings target, Access access, Claim claim) {
    if (getClass().getResource("/org/apache/kyuubi/jdbc/KyuubiHiveDriver.class") == null) {
      throw GrainlineException.invalid(
          "a Spark target needs its driver: put org.apache.kyuubi:kyuubi-hive-jdbc-shaded last on the class path");
    }
    return SparkEngine.open(target, access, claim);
  }
}
