package dev.grainline.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Row;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileChanges;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.ingest.internal.file.FileSurvey;
import dev.grainline.ingest.internal.file.RowReader;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.model.Keys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads files as a source would, with no warehouse. */
record Reading(List<String> columns, List<List<Object>> rows, List<String> warnings) {
  static Source source(String yaml) {
    Key<List<Named<Settings>>> columns =
        Key.of(
                "columns",
                Shapes.mapOf(
                    Shapes.shortFor(Keys.TYPE, new Section("a column", SourceKeys.columnKeys()))),
                "")
            .orElse(List.of());
    List<Key<?>> keys = new ArrayList<>(SourceKeys.all());
    keys.add(columns);
    Diagnostics diagnostics = new Diagnostics();
    Optional<Settings> settings =
        YamlReader.read(new TextFile("s.yml", yaml), diagnostics)
            .flatMap(read -> new Section("a source", keys).read(read, diagnostics));
    diagnostics.throwErrors();
    Source source =
        new Source(
            Ref.source("s"),
            "s.yml",
            SourceKeys.forTarget(settings.orElseThrow(), "prod"),
            settings.get().get(columns));
    SourceKeys.validate(source, diagnostics);
    diagnostics.throwErrors();
    return source;
  }

  /** Reads the files that the source's path matches, in New York. Values are given as text. */
  static Reading of(Path folder, String yaml) {
    Source source = source(yaml);
    ZoneId zone = ZoneId.of("America/New_York");
    Ingest ingest =
        new Ingest(
            folder, new Places("main"), zone, Interval.BEGINNING, Clock.systemUTC(), null, true);
    List<DataFile> files =
        FileListing.of(folder, source.settings().get(SourceKeys.PATH), Optional.empty()).files();
    try (RecordReaders reading = new RecordReaders(ingest, source)) {
      FileChanges changes = new FileChanges(source, reading, "", files, List.of(), 0);
      List<Column> columns =
          new FileSurvey(source, reading, "", changes, List.of(), file -> Optional.empty())
              .columns();
      Reading result = new Reading(Column.names(columns), new ArrayList<>(), new ArrayList<>());
      for (DataFile file : files) {
        try (RowReader reader = new RowReader(source, reading, file, 1, columns, zone, Map.of())) {
          for (Row row = reader.next(); row != null; row = reader.next()) {
            result.rows.add(row.values().subList(0, columns.size()));
          }
          result.warnings.addAll(reader.warnings());
          assertThat(reader.hash()).isEqualTo(file.hash());
        }
      }
      return result;
    }
  }

  /** Each row's values, between bars. */
  List<String> lines() {
    return rows.stream()
        .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
        .toList();
  }
}
