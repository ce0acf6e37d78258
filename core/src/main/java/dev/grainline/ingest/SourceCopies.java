package dev.grainline.ingest;

import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.table.CopiedFeed;
import dev.grainline.ingest.internal.table.MutableFeed;
import dev.grainline.ingest.internal.table.UserTable;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The places in which a source's rows are, for taking an entity out of them. */
public final class SourceCopies {
  private final Ingest ingest;
  private final Source source;
  private final Session session;
  private final ImportTable imports;

  SourceCopies(Ingest ingest, Source source, Session session) {
    this.ingest = ingest;
    this.source = source;
    this.session = session;
    this.imports = ImportTable.of(ingest.places(), source);
  }

  /** Its import, its captured log and its copy; it may have several, from before an edit. */
  public List<TableName> tables() {
    return Stream.of(
            imports.name(),
            MutableFeed.log(ingest.places(), source),
            CopiedFeed.copy(ingest.places(), source))
        .filter(table -> session.columns(table).isPresent())
        .toList();
  }

  /** The user's table with all that is in it, if models read that and no copy. */
  public Optional<String> readInPlace() {
    return SourceKeys.isReplayable(source) || SourceKeys.isRemote(source)
        ? Optional.empty()
        : UserTable.find(ingest, source, session).map(UserTable::relation);
  }

  /**
   * Conditions that find the quarantined rows whose key could not be read, and whose text has one.
   */
  public List<String> unreadRows(TableName table, Column key, HashedKeys keys) {
    if (!table.equals(imports.name())) {
      return List.of();
    }
    Set<String> found = new HashSet<>();
    session.stream(
        "SELECT __raw FROM %s WHERE %s AND (__column IS NULL OR __column = %s)"
            .formatted(table.sql(), ImportTable.IS_REJECTED, Sql.text(columnName(key))),
        header -> {},
        row -> {
          if (keys.areInLine(row.text(0))) {
            found.add(HashedKeys.hash(keys.salt(), row.text(0)));
          }
        });
    String hash = session.dialect().sha256(Sql.text(keys.salt()) + " || __raw");
    return HashedKeys.lists(found).stream().map(list -> hash + " IN " + list).toList();
  }

  /** Makes the table of rejects agree with the import again. */
  public void rewriteRejects() {
    if (imports.hasRejects(session) && session.columns(imports.name()).isPresent()) {
      try (Publication publication = session.begin()) {
        publication.stage(imports.rejectsOf(imports.name().sql()));
        publication.publish();
        publication.commit();
      }
    }
  }

  /** An engine may fold the name that the source declares. */
  private String columnName(Column stored) {
    return new Headers(source).column(stored.name());
  }
}
