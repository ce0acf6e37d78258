package dev.grainline.duckdb;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.function.Consumer;

/**
 * Has DuckDB compute a result as it is read, where the driver would hold all of it outside the
 * memory limit. This is not its usual way here, because the driver then loses the message of a
 * query that fails before its first rows.
 */
final class StreamedResult {
  private static final String LOST_MESSAGE = "Invalid result set";

  private final Consumer<List<Column>> header;
  private final Consumer<Row> rows;
  private List<Column> columns = List.of();
  private boolean hasBegun;

  StreamedResult(Consumer<List<Column>> header, Consumer<Row> rows) {
    this.header = header;
    this.rows = rows;
  }

  /** A query that fails so early has no large result, and is run again to hear why. */
  void read(Link link, String select) {
    DuckDbQueries queries = new DuckDbQueries(link);
    try {
      streaming(link, () -> queries.streamLarge(select, given -> columns = given, this::row));
    } catch (EngineException failure) {
      if (hasBegun || !failure.getMessage().contains(LOST_MESSAGE)) {
        throw failure;
      }
      queries.stream(select, given -> columns = given, this::row);
    }
    begin();
  }

  private static void streaming(Link link, Runnable query) {
    link.execute("SET SESSION jdbc_stream_results = true");
    try {
      query.run();
    } finally {
      link.tidy("SET SESSION jdbc_stream_results = false");
    }
  }

  private void row(Row row) {
    begin();
    rows.accept(row);
  }

  private void begin() {
    if (!hasBegun) {
      hasBegun = true;
      header.accept(columns);
    }
  }
}
