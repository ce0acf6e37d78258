package dev.grainline.duckdb;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.ParquetReader;
import dev.grainline.engine.internal.FileScans;
import dev.grainline.internal.Internal;
import dev.grainline.jdbc.Link;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The embedded warehouse: one DuckDB file. */
public final class DuckDbAdapter implements Adapter, ParquetReader {
  static final Key<String> PATH =
      Key.of("path", Shapes.TEXT, "The warehouse file, relative to the project.")
          .orElse(".grainline/warehouse.duckdb");
  static final Key<String> SCHEMA =
      Key.of("schema", Shapes.TEXT, "The schema of models that name none.").orElse("main");
  static final Key<String> MEMORY_LIMIT =
      Key.of(
          "memory_limit",
          Shapes.TEXT,
          "The memory that DuckDB uses before it spills to disk, such as 4GB. By default, 80% of the machine's.");
  static final Key<Long> THREADS =
      Key.of("threads", Shapes.COUNT, "DuckDB's worker threads. By default, one for each core.");
  static final Key<List<Named<String>>> PROPERTIES =
      Key.of("properties", Shapes.mapOf(Shapes.TEXT), "Other DuckDB settings, by name.")
          .orElse(List.of());

  @Override
  public Dialect dialect() {
    return DuckDbDialect.INSTANCE;
  }

  @Override
  public boolean isEmbedded() {
    return true;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(PATH, SCHEMA, MEMORY_LIMIT, THREADS, PROPERTIES);
  }

  @Override
  public String schema(Settings target) {
    return target.get(SCHEMA);
  }

  @Override
  public void loadDriver() {
    Link.warmUp();
    DuckDbEngine.loadDriver();
  }

  @Override
  public Engine open(Settings target, Access access) {
    return DuckDbEngine.open(target, access);
  }

  @Override
  public String selectParquet(Path file, long skipped, int count) {
    return DuckDbScans.INSTANCE.selectParquet(file, List.of(), skipped, count);
  }

  @Internal
  @Override
  public Optional<FileScans> scans() {
    return Optional.of(DuckDbScans.INSTANCE);
  }
}
