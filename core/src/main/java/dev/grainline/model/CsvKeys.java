package dev.grainline.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Shape;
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

  public static final Key<String> QUOTE =
      Key.of(
              "quote",
              Shapes.matching(
                  "one character in quotes, or none", "^([^\\r\\n]|none)$", Optional::of),
              "What encloses a cell; with none, quotes are text like any other.")
          .orElse("\"");

  public static final Key<Character> ESCAPE =
      Key.of(
          "escape",
          character(),
          "What makes the quote, delimiter or line break after it part of a cell, such as a backslash.");

  public static final Key<Character> COMMENT =
      Key.of("comment", character(), "What starts a line that is left out.");

  public static final Key<Boolean> HEADER =
      Key.of(
              "header",
              Shapes.BOOLEAN,
              "Whether a line names the columns. If not, they are the declared ones, in their order.")
          .orElse(true);

  public static final Key<Long> FOOTER =
      Key.of("footer", Shapes.COUNT, "How many lines to leave out at the end.").orElse(0L);

  public static final Key<String> CURRENCY =
      Key.of(
          "currency",
          Shapes.matching(
              "a sign or code, such as '$' or EUR", "^[^0-9.,()+ -]{1,5}$", Optional::of),
          "A sign that may stand before or after a number, and is left out.");

  static final Section SECTION =
      Section.of(
          "csv",
          DELIMITER,
          QUOTE,
          ESCAPE,
          COMMENT,
          HEADER,
          DECIMAL,
          THOUSANDS,
          CURRENCY,
          ENCODING,
          SKIP,
          FOOTER,
          NULL_VALUES);

  private CsvKeys() {}

  private static Shape<Character> character() {
    return Shapes.matching(
        "one character in quotes", "^[^\\r\\n]$", text -> Optional.of(text.charAt(0)));
  }

  private static Optional<Charset> charset(String name) {
    return Stream.of(name, name.replace("-", ""), name.replaceFirst("(?i)-sig$", ""))
        .filter(Charset::isSupported)
        .findFirst()
        .map(Charset::forName);
  }
}
