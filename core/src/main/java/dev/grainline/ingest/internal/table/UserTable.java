package dev.grainline.ingest.internal.table;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The table or view that a source names.
 *
 * @param relation its rows, named and typed by the declaration
 */
public record UserTable(String relation, List<Column> columns, Optional<TimeBuckets> hours) {
  private static final Pattern PART = Pattern.compile("\"([^\"]+)\"|[^.]+");

  /** The table's quoted name; without a schema, it is in the target's. */
  public static String sql(Ingest ingest, Source source) {
    return parts(ingest, source).stream().map(Sql::quote).collect(joining("."));
  }

  public static Optional<UserTable> find(Ingest ingest, Source source, Session session) {
    return stored(ingest, source, session)
        .map(stored -> of(ingest, source, session.dialect(), stored));
  }

  static UserTable require(Ingest ingest, Source source, Session session) {
    return find(ingest, source, session).orElseThrow(() -> missing(ingest, source));
  }

  static GrainlineException missing(Ingest ingest, Source source) {
    return GrainlineException.failed(
        source.settings().at(SourceKeys.TABLE),
        "there is no table or view " + String.join(".", parts(ingest, source)) + " on this target",
        "create it, or correct the name");
  }

  /** The same table, less the rows of erased entities. */
  UserTable unerased(Source source, Manifest manifest, Session session) {
    Map<String, String> entities = EntityKeys.declared(source);
    return entities.isEmpty()
        ? this
        : manifest
            .erased(session)
            .leaveOut(relation, columns, entities, session)
            .map(select -> new UserTable(Sql.subquery(select), columns, hours))
            .orElse(this);
  }

  private static Optional<List<Column>> stored(Ingest ingest, Source source, Session session) {
    List<String> parts = parts(ingest, source);
    if (parts.size() == 2) {
      return session.columns(new TableName(parts.get(0), parts.get(1)));
    }
    try {
      return Optional.of(session.describe("SELECT * FROM " + sql(ingest, source)));
    } catch (EngineException e) {
      if (e.fault() != EngineException.Fault.STATEMENT) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** A table's columns, named and typed by the declaration. */
  static List<Column> named(Source source, List<Column> stored) {
    Headers headers = new Headers(source);
    List<Column> columns = new ArrayList<>();
    for (Column own : stored) {
      String matched = headers.column(own.name());
      boolean isTaken =
          !own.isNamed(matched)
              && (Column.find(stored, matched).isPresent()
                  || Column.find(columns, matched).isPresent());
      String name = isTaken ? own.name() : matched;
      columns.add(Column.find(source.typedColumns(), name).orElse(own.named(name)));
    }
    SourceColumns.requireDeclared(source, columns, SourceKeys.describe(source) + " has no");
    return columns;
  }

  private static UserTable of(Ingest ingest, Source source, Dialect dialect, List<Column> stored) {
    List<Column> columns = named(source, stored);
    List<String> items = new ArrayList<>();
    for (int at = 0; at < columns.size(); at++) {
      Column column = columns.get(at);
      items.add(
          BatchWriter.named(
              BatchWriter.convert(dialect, stored.get(at), column, source.ref().toString()),
              column));
    }
    return new UserTable(
        Sql.subquery(Sql.select(items, sql(ingest, source))),
        columns,
        SourceColumns.time(source, columns)
            .map(time -> new TimeBuckets(time, dialect, ingest.zone())));
  }

  private static List<String> parts(Ingest ingest, Source source) {
    List<String> parts = new ArrayList<>();
    for (Matcher part = PART.matcher(source.settings().get(SourceKeys.TABLE)); part.find(); ) {
      parts.add(part.group(1) == null ? part.group() : part.group(1));
    }
    if (parts.size() == 1) {
      parts.add(0, ingest.places().home());
    }
    return parts;
  }

  /** Changes whenever the table's rows may all read differently. */
  public String declaration(Ingest ingest, Source source) {
    return Hashes.of(
        List.of(
                sql(ingest, source),
                SourceKeys.time(source),
                SourceKeys.isReplayable(source),
                ingest.zone(),
                columns)
            .toString());
  }
}
