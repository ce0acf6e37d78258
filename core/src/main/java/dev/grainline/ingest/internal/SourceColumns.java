package dev.grainline.ingest.internal;

import dev.grainline.config.Named;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Keys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Works out a source's columns from what it declares and what its files or table have. */
public final class SourceColumns {
  private SourceColumns() {}

  /** The columns of all the files, in the order in which they first come. */
  public static List<Column> of(Source source, List<ManifestEntry> files) {
    Map<String, Column> columns = new LinkedHashMap<>();
    Set<List<Column>> seen = new HashSet<>();
    Map<String, Column> typed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    source.typedColumns().forEach(column -> typed.putIfAbsent(column.name(), column));
    Comparator<ManifestEntry> order =
        Comparator.comparing(ManifestEntry::state).thenComparing(ManifestEntry::name);
    for (ManifestEntry file : files.stream().sorted(order).toList()) {
      if (seen.add(file.contents().columns())) {
        for (Column own : file.contents().columns()) {
          if (ImportTable.FILE.isNamed(own.name())
              || Column.find(ImportTable.FACTS, own.name()).isPresent()) {
            throw GrainlineException.failed(
                "%s: Grainline uses the column name \"%s\" itself\n  in %s, declare a column of another name, with aliases: [%s]"
                    .formatted(file.name(), own.name(), source.path(), own.name()));
          }
          Column column = typed.getOrDefault(own.name(), own);
          columns.merge(column.name(), column, (a, b) -> wider(source, a, b, file));
        }
      }
    }
    return List.copyOf(columns.values());
  }

  private static Column wider(Source source, Column others, Column own, ManifestEntry file) {
    if (others.type().holds(own.type()) || own.type().holds(others.type())) {
      return others.type().holds(own.type()) ? others : own;
    }
    throw GrainlineException.failed(
        "%s: column \"%s\" is %s here, and %s in other files\n  declare its type in %s"
            .formatted(file.name(), own.name(), own.type(), others.type(), source.path()));
  }

  /** The columns that the source declares, and its time. */
  public static List<Column> declared(Source source) {
    List<Column> columns = new ArrayList<>();
    source
        .columns()
        .forEach(
            c ->
                columns.add(
                    new Column(
                        c.name(), c.value().find(Keys.TYPE).orElse(SqlType.Simple.VARCHAR))));
    SourceKeys.time(source)
        .filter(time -> Column.find(columns, time).isEmpty())
        .ifPresent(time -> columns.add(new Column(time, SqlType.Simple.DATE)));
    return columns;
  }

  /** Fails unless each declared column is among these; {@code lacking} starts the message. */
  public static void requireDeclared(Source source, List<Column> columns, String lacking) {
    List<String> errors = new ArrayList<>();
    Headers headers = new Headers(source);
    Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    present.addAll(Column.names(columns));
    for (Column column : declared(source)) {
      if (!present.contains(headers.column(column.name()))) {
        errors.add(missing(source, column, columns, lacking).render());
      }
    }
    if (!errors.isEmpty()) {
      throw GrainlineException.failed(String.join("\n\n", errors));
    }
  }

  /** The error for a declared column that is not among these. */
  public static Diagnostic missing(
      Source source, Column column, List<Column> columns, String lacking) {
    Location at =
        source.columns().stream()
            .filter(each -> column.isNamed(each.name()))
            .map(Named::at)
            .findFirst()
            .orElse(source.settings().at(Keys.TIME));
    String fix =
        columns.isEmpty()
            ? "check that the files are not empty"
            : Suggestions.fix(column.name(), Column.names(columns))
                + "\nanother name for it goes in aliases: [...]";
    return Diagnostic.error(at, lacking + " column \"" + column.name() + "\"", fix);
  }

  /** The source's time column among these, which must hold dates or times. */
  public static Optional<Column> time(Source source, List<Column> columns) {
    Optional<Column> time =
        SourceKeys.time(source)
            .flatMap(name -> Column.find(columns, new Headers(source).column(name)));
    if (time.isPresent() && !time.get().type().isTemporal()) {
      throw GrainlineException.failed(
          source.settings().at(Keys.TIME),
          "the time column \"" + time.get().name() + "\" is a " + time.get().type(),
          "under columns, declare it as date, timestamp or timestamptz");
    }
    return time;
  }
}
