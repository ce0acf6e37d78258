package dev.grainline.ingest.internal.table;

import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.time.Interval;
import java.util.Optional;

/** A user's table as the target's SQL can read it: in place, or fetched from another database. */
public interface LiveTable extends AutoCloseable {
  /** Nothing if the target has no such table. */
  static Optional<LiveTable> find(
      Ingest ingest, Manifest manifest, Source source, Session session) {
    return SourceKeys.isRemote(source)
        ? Optional.of(RemoteTable.open(ingest, manifest, source, session))
        : UserTable.find(ingest, source, session)
            .map(table -> new InPlace(ingest, source, table.unerased(source, manifest, session)));
  }

  static LiveTable require(Ingest ingest, Manifest manifest, Source source, Session session) {
    return find(ingest, manifest, source, session)
        .orElseThrow(() -> UserTable.missing(ingest, source));
  }

  /** The {@link #declaration()} of a source's table, if there is one. No row is read. */
  static Optional<String> declaration(
      Ingest ingest, Manifest manifest, Source source, Session session) {
    return find(ingest, manifest, source, session)
        .map(
            found -> {
              try (found) {
                return found.declaration();
              }
            });
  }

  /** Changes whenever the rows may all read differently. */
  String declaration();

  /** Changes when the source is pointed at other rows. It holds no secret. */
  String identity();

  /** Its rows, less those of erased entities. It has at least those that were fetched. */
  UserTable table();

  /** Makes the rows at these times readable; if they have no end, also those with no time. */
  default void fetch(Interval times) {}

  /** Drops what was fetched, which otherwise stays until the session closes. */
  default void discard() {}

  @Override
  default void close() {}

  /** A table of the target itself. */
  record InPlace(Ingest ingest, Source source, UserTable table) implements LiveTable {
    @Override
    public String declaration() {
      return table.declaration(ingest, source);
    }

    @Override
    public String identity() {
      return UserTable.sql(ingest, source);
    }
  }
}
