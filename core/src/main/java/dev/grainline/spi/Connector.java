package dev.grainline.spi;

import dev.grainline.config.Settings;
import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A kind of database, whose rows are copied into the target. The message of an {@link IOException}
 * is shown to the user: its first line says what is wrong, and any others what to do.
 */
public interface Connector extends ConnectionType {
  /**
   * Some values of a time column, as {@link Row} holds them.
   *
   * @param from the first; nothing for no limit
   * @param until the first after them; nothing for no limit, and then NULL is among them too
   */
  record Range(String column, Optional<Temporal> from, Optional<Temporal> until) {}

  /** A table or a query, with the connection that it is read through. It only reads. */
  interface Relation extends AutoCloseable {
    /** Its columns, each with the type that holds its values exactly; none is native. */
    List<Column> columns();

    /**
     * Starts to read, in bounded memory, the rows that are in any of the ranges; with no range, all
     * of them. Giving more rows than those does no harm.
     */
    void start(List<Range> ranges) throws IOException;

    /**
     * The next row, or null after the last. A value may also be text that spells it, and an array
     * is a Gson {@code JsonArray}.
     */
    @Nullable Row next() throws IOException;

    @Override
    void close();
  }

  /** What tells this database from others, without any credentials. It connects to nothing. */
  String address(Settings connection);

  /** Connects, to read a table. Its name is as a source's {@code table} spells it. */
  Relation table(Settings connection, Path project, String name) throws IOException;

  /** Connects, to read the result of a query in the database's own SQL. */
  Relation query(Settings connection, Path project, String sql) throws IOException;
}
