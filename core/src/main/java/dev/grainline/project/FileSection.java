package dev.grainline.project;

import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.check.Checks;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Materializations;
import dev.grainline.model.Keys;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.internal.dbt.DbtLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The keys of one sort of file: a source, or a model of one kind.
 *
 * @param columns its key {@code columns}, whose entries differ from kind to kind
 */
record FileSection(Section section, Key<List<Named<Settings>>> columns) {
  private static final Map<String, FileSection> MODELS = new ConcurrentHashMap<>();

  static final FileSection SOURCE =
      of(
          "a source",
          Stream.concat(SourceKeys.all().stream(), Stream.of(DbtLink.OF_SOURCE)).toList(),
          SourceKeys.columnKeys());

  static FileSection model(Materialization kind) {
    return MODELS.computeIfAbsent(
        kind.name(),
        name -> {
          List<Key<?>> keys = new ArrayList<>(List.of(ModelKeys.MATERIALIZATION));
          keys.addAll(kind.keys());
          keys.add(AdditivityKeys.ADDITIVITY);
          keys.addAll(ModelKeys.COMMON);
          List<Key<?>> columnKeys =
              new ArrayList<>(List.of(Keys.TYPE, Keys.DESCRIPTION, Keys.ENTITY, ModelKeys.EXPR));
          columnKeys.addAll(kind.columnKeys());
          return of(Materializations.noun(name), keys, columnKeys);
        });
  }

  private static FileSection of(String title, List<Key<?>> own, List<Key<?>> ownOfColumns) {
    List<Key<?>> columnKeys = new ArrayList<>(ownOfColumns);
    columnKeys.addAll(List.of(Checks.ENUM, Checks.COLUMN_TESTS));
    Key<List<Named<Settings>>> columns =
        Key.of(
                "columns",
                Shapes.mapOf(
                    Shapes.shortFor(Keys.TYPE, new Section("a column of " + title, columnKeys))),
                "For each column, its type alone or its keys.")
            .orElse(List.of());
    List<Key<?>> keys = new ArrayList<>(own);
    keys.addAll(List.of(columns, Checks.TESTS));
    return new FileSection(new Section(title, keys), columns);
  }
}
