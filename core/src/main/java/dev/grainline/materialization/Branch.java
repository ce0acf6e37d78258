package dev.grainline.materialization;

import dev.grainline.check.Checks;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.model.Keys;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One input of a union.
 *
 * @param properties for each key of the map, the column of the input's rows that holds its value
 * @param time the union's column that places this branch's rows
 */
record Branch(
    Named<Settings> declared, Input input, Map<String, String> properties, Optional<String> time) {
  static final Key<List<String>> PROPERTIES =
      Key.of(
              "properties",
              Shapes.NAMES,
              "The columns of the input, before select, that go into the properties map as text.")
          .orElse(List.of());
  static final Section KEYS =
      Section.of(
          "a branch",
          ModelKeys.FROM.required(),
          ModelKeys.JOIN,
          ModelKeys.WHERE,
          ModelKeys.SELECT,
          PROPERTIES,
          Checks.TESTS);

  static Branch of(Definition definition, Named<Settings> declared) {
    Settings settings = declared.value();
    List<Named<SqlSource>> select =
        new ArrayList<>(settings.find(ModelKeys.SELECT).orElse(List.of()));
    Map<SqlSource, Template> templates = new HashMap<>(definition.templates());
    Map<String, String> properties = new LinkedHashMap<>();
    for (String name : settings.get(PROPERTIES).stream().distinct().toList()) {
      properties.put(name, name);
      if (selected(settings, name).isPresent()) {
        // The name is taken by what select computes, so the input's value travels under another.
        Location at = settings.at(PROPERTIES);
        SqlSource original = new SqlSource(Text.of(at.file(), Sql.quote(name)));
        templates.put(
            original, new Template(List.of(new Template.Code(original.toString(), at)), at));
        select.add(new Named<>(Text.of(at.file(), "__property_" + name), original));
        properties.put(name, "__property_" + name);
      }
    }
    Settings shaping =
        settings.has(ModelKeys.SELECT) ? settings.with(ModelKeys.SELECT, select) : settings;
    Optional<String> time = definition.model().find(Keys.TIME);
    Timing origin = definition.node(settings.get(ModelKeys.FROM).ref()).timing();
    boolean isOnlyRenamed =
        origin.isTimed()
            && time.flatMap(name -> selected(settings, name))
                .filter(origin.timeColumn()::equalsIgnoreCase)
                .isPresent();
    if (time.isPresent() && !isOnlyRenamed) {
      shaping = shaping.with(Keys.TIME, time.get());
    }
    Input input = Input.of(definition.with(templates), shaping);
    return new Branch(declared, input, properties, time.or(input::time));
  }

  String name() {
    return declared.name();
  }

  /** Its rows, with the columns that {@link #map} reads. */
  Rows rows(Context context, Timing reader, Interval range) {
    return input.rows(
        context, reader, range, new Input.Reading(false, List.of(), properties.keySet()));
  }

  /** The columns of its rows that it gives to the union. */
  List<Column> shared(Rows rows, Timing reader, List<String> grain) {
    return Grouping.passed(reader, rows).stream()
        .filter(column -> isShared(column, grain))
        .toList();
  }

  /** Whether {@code select} gives the column as a bare NULL, which says nothing of its type. */
  boolean leavesEmpty(Column column) {
    return selected(declared.value(), column.name()).filter("null"::equalsIgnoreCase).isPresent();
  }

  /** Its properties, as a map of text. */
  String map(Dialect dialect, Rows rows) {
    return dialect.textMap(
        properties.keySet().stream().map(Sql::text).toList(),
        rows.require(List.copyOf(properties.values()), declared.value().at(PROPERTIES)).stream()
            .map(column -> dialect.text("branch." + column.sql(), column.type()))
            .toList());
  }

  private boolean isShared(Column column, List<String> grain) {
    Settings settings = declared.value();
    if (column.isNamed(TimeSql.DS) || time.filter(column::isNamed).isPresent()) {
      return true;
    }
    return settings.has(ModelKeys.SELECT)
        ? selected(settings, column.name()).isPresent()
        : column.isAmong(grain) || !column.isAmong(properties.keySet());
  }

  /** The expression that {@code select} gives a column, without quotes. */
  private static Optional<String> selected(Settings settings, String column) {
    return settings.find(ModelKeys.SELECT).orElse(List.of()).stream()
        .filter(item -> item.name().equalsIgnoreCase(column))
        .map(item -> item.value().toString().strip().replace("\"", ""))
        .findFirst();
  }
}
