package dev.grainline.model;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds the keys of a source that do not go together. */
final class SourceRules {
  private final Source source;
  private final Settings settings;
  private final Diagnostics diagnostics;

  SourceRules(Source source, Diagnostics diagnostics) {
    this.source = source;
    this.settings = source.settings();
    this.diagnostics = diagnostics;
  }

  void check(List<Key<?>> forFiles, List<Key<?>> forTables) {
    boolean isFiles = settings.has(SourceKeys.PATH);
    if (!checkPlace(isFiles)) {
      return;
    }
    for (Key<?> key : isFiles ? forTables : forFiles) {
      // Files can stand in for another target's mutable table: they are its log.
      boolean standsIn = settings.has(SourceKeys.TARGETS) && key.equals(SourceKeys.UPDATED_AT);
      if (settings.has(key) && !standsIn) {
        error(
            key,
            "\""
                + key.name()
                + "\" is only for a source with \""
                + (isFiles ? "table" : "path")
                + "\"",
            key.equals(SourceKeys.UPDATED_AT) ? "write time: in its place" : "remove it");
      }
    }
    checkTime(isFiles);
    checkSensor(isFiles);
    checkColumns();
    Settings csv = SourceKeys.csv(source);
    if (csv.has(CsvKeys.DECIMAL) && csv.find(CsvKeys.DECIMAL).equals(csv.find(CsvKeys.THOUSANDS))) {
      diagnostics.error(
          csv.at(CsvKeys.THOUSANDS),
          "\"thousands\" is the same as \"decimal\"",
          "change one of them");
    }
  }

  /** Whether the source says in one way where its rows are. */
  private boolean checkPlace(boolean isFiles) {
    if (settings.has(SourceKeys.QUERY)) {
      if (isFiles || settings.has(SourceKeys.TABLE)) {
        error(
            SourceKeys.QUERY,
            "\"query\" stands in place of \"" + (isFiles ? "path" : "table") + "\"",
            "remove one of them");
        return false;
      }
      if (!settings.has(SourceKeys.CONNECTION)) {
        error(
            SourceKeys.QUERY,
            "\"query\" needs a connection",
            "add connection: NAME; a query of the warehouse itself is a model");
      }
      return true;
    }
    if (isFiles == settings.has(SourceKeys.TABLE)) {
      error(
          SourceKeys.TABLE,
          isFiles
              ? "a source has \"path\" or \"table\", not both"
              : "a source needs \"path\" or \"table\"",
          "write path: data/NAME.csv for files, or table: SCHEMA.NAME for a table");
      return false;
    }
    SourceKeys.scheme(source)
        .filter(unused -> !settings.get(SourceKeys.PATH).matches("(?s)[^:]+://[\\w.-]+(/.*)?"))
        .ifPresent(
            scheme ->
                diagnostics.error(
                    settings.at(SourceKeys.PATH).concealed(),
                    "an address starts with a bucket's name, with no pattern, port or credentials",
                    "write " + scheme + "://BUCKET/FILES, and put the rest in a connection"));
    return true;
  }

  private void checkTime(boolean isFiles) {
    if (settings.has(Keys.TIME) && settings.has(SourceKeys.UPDATED_AT)) {
      error(
          SourceKeys.UPDATED_AT,
          "\"updated_at\" stands in place of \"time\"",
          "remove one of them");
    }
    Optional<String> time = SourceKeys.time(source);
    if (time.isEmpty()) {
      List<Key<?>> timed = new ArrayList<>(List.of(SourceKeys.READY, SourceKeys.DELAY));
      if (!isFiles) {
        timed.addAll(List.of(SourceKeys.LATE, SourceKeys.FRESHNESS));
      } else if (settings.get(SourceKeys.TIME_FROM_PATH)) {
        timed.add(SourceKeys.TIME_FROM_PATH);
      }
      timed.stream()
          .filter(settings::has)
          .forEach(
              key -> error(key, "\"" + key.name() + "\" needs a time column", "add time: COLUMN"));
      return;
    }
    Optional<SqlType> type = source.column(time.get()).flatMap(column -> column.find(Keys.TYPE));
    boolean hasOwnType =
        !isFiles
            || settings.get(SourceKeys.TIME_FROM_PATH)
            || settings.get(SourceKeys.PATH).toLowerCase(Locale.ROOT).contains("parquet");
    if (!type.map(SqlType::isTemporal).orElse(hasOwnType)) {
      error(
          settings.has(Keys.TIME) ? Keys.TIME : SourceKeys.UPDATED_AT,
          "the time column \""
              + time.get()
              + "\" "
              + type.map(t -> "is a " + t).orElse("has no type"),
          "under columns, declare " + time.get() + " as date, timestamp or timestamptz");
    }
  }

  private void checkSensor(boolean isFiles) {
    Settings sensor = SourceKeys.sensor(source);
    if (settings.has(SourceKeys.READY) && sensor.written().size() != 1) {
      error(
          SourceKeys.READY,
          "\"ready\" takes one sensor",
          "write data, clock, {min_rows: N}, {marker: NAME} or {sql: ...}");
    }
    if (sensor.has(SourceKeys.MARKER) && !isFiles) {
      error(
          SourceKeys.READY,
          "a table has no marker files",
          "write ready: data, clock, {min_rows: N} or {sql: ...} beside table");
    }
    if (settings
        .find(SourceKeys.FRESHNESS)
        .filter(limits -> limits.written().isEmpty())
        .isPresent()) {
      error(SourceKeys.FRESHNESS, "\"freshness\" sets no limit", "add warn_after or error_after");
    }
  }

  private void checkColumns() {
    Map<String, String> owners = new HashMap<>();
    for (Named<Settings> column : source.columns()) {
      List<String> headers = new ArrayList<>(column.value().get(SourceKeys.ALIASES));
      headers.removeIf(alias -> SourceKeys.isExactAlias(source, column.name(), alias));
      headers.add(column.name());
      for (String header : headers) {
        String owner = owners.putIfAbsent(SourceKeys.plainName(header), column.name());
        if (owner != null && !owner.equals(column.name())) {
          diagnostics.error(
              column.at(),
              "the header \"" + header + "\" names both " + owner + " and " + column.name(),
              "give it to one column");
        }
      }
      if (column.value().has(SourceKeys.FORMAT)
          && column.value().find(Keys.TYPE).filter(SourceRules::holdsTimes).isEmpty()) {
        diagnostics.error(
            column.value().at(SourceKeys.FORMAT),
            "\"format\" is for dates and times",
            "add type: date, timestamp or timestamptz, or remove it");
      }
    }
  }

  private static boolean holdsTimes(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return holdsTimes(array.element());
    }
    if (type instanceof SqlType.MapOf map) {
      return holdsTimes(map.key()) || holdsTimes(map.value());
    }
    return type instanceof SqlType.RowOf row
        ? row.fields().stream().anyMatch(field -> holdsTimes(field.type()))
        : type.isTemporal();
  }

  private void error(Key<?> key, String message, String fix) {
    diagnostics.error(settings.at(key), message, fix);
  }
}
