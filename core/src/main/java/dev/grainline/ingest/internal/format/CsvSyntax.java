package dev.grainline.ingest.internal.format;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.grainline.config.Settings;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.model.CsvKeys;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code csv} says of how a file's cells are written, whatever their delimiter. */
record CsvSyntax(
    Optional<Character> quote,
    Optional<Character> escape,
    Optional<Character> comment,
    boolean hasHeader) {
  /** The most cells that the parser takes in a row. */
  static final int MOST_CELLS = 16_384;

  /** The parser needs a character for each role. These two are in no text. */
  private static final char NO_QUOTE = '\uFDEE';

  private static final char NO_COMMENT = '\uFDEF';

  static CsvSyntax of(Settings csv) {
    String stated = csv.get(CsvKeys.QUOTE);
    Optional<Character> quote =
        stated.length() == 1 ? Optional.of(stated.charAt(0)) : Optional.empty();
    return new CsvSyntax(
        quote,
        csv.find(CsvKeys.ESCAPE).filter(escape -> !quote.equals(Optional.of(escape))),
        csv.find(CsvKeys.COMMENT),
        csv.get(CsvKeys.HEADER));
  }

  private List<Character> marks() {
    return Stream.of(quote, escape, comment).flatMap(Optional::stream).toList();
  }

  /** Those of the characters that have no other role. */
  String free(DataFile file, String delimiters) {
    StringBuilder free = new StringBuilder();
    delimiters.chars().filter(c -> !marks().contains((char) c)).forEach(free::appendCodePoint);
    if (free.isEmpty() || marks().stream().distinct().count() < marks().size()) {
      throw file.failure(
          0,
          "one character has two roles",
          "under csv, give delimiter, quote, escape and comment different ones");
    }
    return free.toString();
  }

  CsvReader.CsvReaderBuilder reader(char delimiter, boolean isPadded) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote.orElse(NO_QUOTE))
        .commentCharacter(comment.orElse(NO_COMMENT))
        .commentStrategy(comment.isPresent() ? CommentStrategy.SKIP : CommentStrategy.NONE)
        .trimWhitespacesAroundQuotes(isPadded && quote.isPresent())
        .allowExtraFields(true)
        .allowMissingFields(true);
  }

  /** Whether the parser stopped at a row of more than {@link #MOST_CELLS} cells. */
  static boolean isTooWide(Throwable failure) {
    return String.valueOf(failure.getMessage()).contains("limit of " + MOST_CELLS + " fields")
        || (failure.getCause() != null && isTooWide(failure.getCause()));
  }
}
