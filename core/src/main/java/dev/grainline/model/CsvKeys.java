package dev.grainline.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Shapes;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys of a source's {@code csv}: what cannot be told from the file. */
public final class CsvKeys {
  public static final Key<Character> DELIMITER =
      Key.of(
          "delimiter",
          Shapes.matching(
              "one character in quotes, or tab",
              "^([^\"\\r\\n]|tab|\\\\t)$",
              text ->
                  Optional.of(text.equals("tab") || text.equals("\\t") ? '\t' : text.charAt(0))),
          "What separates cells. Comma, semicolon, tab and | are detected.");

  public static final Key<Character> DECIMAL =
      Key.of(
          "decimal",
          Shapes.matching("'.' or ','", "^[.,]$", text -> Optional.of(text.charAt(0))),
          "The decimal mark; a point unless stated.");

  public static final Key<Character> THOUSANDS =
      Key.of(
          "thousands",
          Shapes.matching(
              "',', '.', ' ', '_' or \"'\"",
              "^[,. _'\u2019\u00a0\u202f]$",
              text -> Optional.of(text.charAt(0))),
          "What groups the digits of large numbers; nothing unless stated.");

  public static final Key<Charset> ENCODING =
      Key.of(
              "encoding",
              Shapes.matching(
                  "an encoding, such as windows-1252 or utf-16",
                  "^[A-Za-z0-9][A-Za-z0-9_.:-]*$",
                  CsvKeys::charset),
              "How the file's text is encoded.")
          .orElse(UTF_8);

  public static final Key<Long> SKIP =
      Key.of("skip", Shapes.COUNT, "How many lines to pass over before looking for the header.")
          .orElse(0L);

  public static final Key<List<String>> NULL_VALUES =
      Key.of("null_values", Shapes.NAMES, "Cells that stand for NULL, as an empty one does.")
          .orElse(List.of());

  static final Section SECTION =
      Section.of("csv", DELIMITER, DECIMAL, THOUSANDS, ENCODING, SKIP, NULL_VALUES);

  private CsvKeys() {}

  private static Optional<Charset> charset(String name) {
    return Stream.of(name, name.replace("-", ""), name.replaceFirst("(?i)-sig$", ""))
        .filter(Charset::isSupported)
        .findFirst()
        .map(Charset::forName);
  }
}
