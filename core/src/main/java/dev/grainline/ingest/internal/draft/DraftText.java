package dev.grainline.ingest.internal.draft;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Spells a draft's YAML, and reads it back as a run would. */
public final class DraftText {
  private static final int LONGEST_COMMENT = 300;
  private static final Set<String> UNQUOTED =
      Set.of(CsvKeys.SKIP.name(), CsvKeys.FOOTER.name(), CsvKeys.HEADER.name());
  private static final Key<List<Named<Settings>>> COLUMNS =
      Key.of(
              "columns",
              Shapes.mapOf(
                  Shapes.shortFor(Keys.TYPE, new Section("a column", SourceKeys.columnKeys()))),
              "The draft's columns.")
          .orElse(List.of());

  private DraftText() {}

  public static Source source(String yaml) {
    List<Key<?>> keys = new ArrayList<>(SourceKeys.all());
    keys.add(COLUMNS);
    Diagnostics diagnostics = new Diagnostics();
    Optional<Settings> read =
        YamlReader.read(new TextFile("the options", yaml), diagnostics)
            .flatMap(tree -> new Section("a source", keys).read(tree, diagnostics));
    diagnostics.throwErrors();
    Settings settings = read.orElseThrow();
    return new Source(Ref.source("draft"), "", settings, settings.get(COLUMNS));
  }

  /** The line of {@code csv}, if it has keys. */
  public static String csv(Map<String, String> options) {
    return options.isEmpty()
        ? ""
        : options.entrySet().stream()
            .map(
                each ->
                    each.getKey()
                        + ": "
                        + (UNQUOTED.contains(each.getKey()) && each.getValue().matches("\\w+")
                            ? each.getValue()
                            : scalar(each.getValue())))
            .collect(joining(", ", "csv: {", "}\n"));
  }

  public static String scalar(String text) {
    if (text.matches("(?!(?i)(null|true|false)$)[\\p{L}_][\\p{L}\\p{N}_./*=-]*")) {
      return text;
    }
    StringBuilder quoted = new StringBuilder();
    new JsonPrimitive(text)
        .toString()
        .chars()
        .forEach(
            c ->
                quoted.append(
                    Character.isISOControl(c) || c >= 0xFFFE
                        ? "\\u%04x".formatted(c)
                        : String.valueOf((char) c)));
    return quoted.toString();
  }

  /** Text that may hold a file's own, as it can stand in a comment. */
  static String oneLine(String text) {
    return text.codePoints()
        .limit(LONGEST_COMMENT)
        .mapToObj(Character::toString)
        .collect(joining())
        .replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ");
  }
}
