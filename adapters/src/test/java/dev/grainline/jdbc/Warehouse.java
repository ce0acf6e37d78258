package dev.grainline.jdbc;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.model.Places;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A target of one engine, with schemas of its own, on which the suites of this package run. */
public record Warehouse(Adapter adapter, Settings target, Path directory, Places places) {
  /** Not the JVM's zone, and one whose clocks change. */
  public static final ZoneId ZONE = ZoneId.of("America/New_York");

  public static Warehouse duckDb(Path directory) {
    return of("duckdb", directory);
  }

  public static Warehouse trino(Path directory) {
    return of("trino", directory)
        .with("url", property("grainline.trino.url"))
        .with("catalog", "iceberg")
        .with("user", "tester");
  }

  public static Warehouse spark(Path directory) {
    return of("spark", directory)
        .with("url", property("grainline.spark.url"))
        .with("catalog", "iceberg");
  }

  public static Warehouse postgres(Path directory) {
    return of("postgres", directory)
        .with("url", property("grainline.postgres.url"))
        .with("user", "builder")
        .with("password", "test-builder-secret");
  }

  public static String property(String name) {
    return requireNonNull(
        System.getProperty(name), name + " is not set: run mvn verify -Ptrino,postgres,spark");
  }

  private static Warehouse of(String type, Path directory) {
    Adapter adapter =
        Adapter.installed().stream()
            .filter(each -> each.dialect().name().equals(type))
            .findFirst()
            .orElseThrow();
    Settings target = Settings.empty(Location.of("grainline.yml"));
    return new Warehouse(adapter, target, directory, new Places("t" + unique()));
  }

  /** The same, with a value of the key's type for the named key. */
  @SuppressWarnings("unchecked")
  public Warehouse with(String name, Object value) {
    Key<?> key =
        adapter.keys().stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    return new Warehouse(adapter, target.with((Key<Object>) key, value), directory, places);
  }

  /** A value for a key that maps names to text. */
  public static List<Named<String>> named(Map<String, String> entries) {
    return entries.entrySet().stream()
        .map(entry -> new Named<>(Text.of("grainline.yml", entry.getKey()), entry.getValue()))
        .toList();
  }

  public Access access(Access.Mode mode, Duration patience) {
    return new Access(mode, directory, ZONE, places, "r" + unique(), patience);
  }

  public Engine open(Access.Mode mode) {
    return open(mode, Duration.ZERO);
  }

  public Engine open(Access.Mode mode, Duration patience) {
    return adapter.open(target, access(mode, patience));
  }

  public TableName table(String name) {
    return new TableName(places.schema(), name);
  }

  /** Reads columns written as in {@code a int, b array(date)}. */
  public static List<Column> columns(String text) {
    return ((SqlType.RowOf) type("row(" + text + ")")).fields();
  }

  public static SqlType type(String text) {
    return SqlType.parse(text).orElseThrow();
  }

  private static String unique() {
    return UUID.randomUUID().toString().replace("-", "").substring(0, 12);
  }
}
