package dev.grainline.ingest.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.model.CsvKeys;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where the table is in a delimited file whose columns nobody has declared.
 *
 * @param titles how many lines stand above its header
 * @param isDoubted whether another delimiter fits as well
 */
public record CsvTable(char delimiter, long titles, boolean isDoubted) {
  private static final int ROWS_SAMPLED = 300;
  private static final Pattern YEAR = Pattern.compile("(1[89]|2[01])\\d\\d");
  private static final Pattern VALUE =
      Pattern.compile("[-+]?\\p{Sc}?\\d[\\d.,]*|\\d{1,4}([-/.])\\d\\d?\\1\\d{1,4}([ T].*)?");
  private static final Pattern WORD = Pattern.compile("(?is)(?!(n/?a|nan|null)$).*\\p{L}.*");
  private static final Pattern QUOTED = Pattern.compile("[^\"]*+|\"(?:[^\"]++|\"\")*+\"");

  /** Finds the table, or asks where it is; nothing if the file has no rows. */
  public static Optional<CsvTable> find(DataFile file, Settings csv) {
    try (CsvText text = new CsvText(file, csv)) {
      List<Split> splits =
          text.delimiters()
              .chars()
              .mapToObj(delimiter -> Split.of(text, (char) delimiter))
              .filter(split -> !split.rows.isEmpty())
              .toList();
      return splits.stream()
          .max(Comparator.comparingLong(Split::regularRows))
          .map(best -> choose(file, text.skipped(), best, splits));
    } catch (IOException e) {
      throw file.unreadable(e, csv.get(CsvKeys.ENCODING));
    }
  }

  private static CsvTable choose(DataFile file, long skipped, Split best, List<Split> splits) {
    boolean startsWithOneCell = best.rows.get(0).getFieldCount() == 1;
    boolean isList =
        best.width == 1
            || (startsWithOneCell && best.run() < 2 && best.regularRows() * 2 < best.rows.size());
    if (isList) {
      Split whole = splits.stream().filter(split -> split.width == 1).findFirst().orElse(null);
      if (whole == null) {
        throw ask(file, skipped + 1, "the file may have one column, or several");
      }
      best = whole;
    }
    long line = skipped + best.headerRow().getStartingLineNumber();
    if (!best.namesValues() && best.headerRow().getFields().stream().anyMatch(CsvTable::isValue)) {
      throw ask(file, line, "this line may be the header, or a row of data");
    }
    if (best.header > 0 && !best.namesValues() && !best.isSetApart()) {
      throw ask(file, line, "this line may be the header, with a title above it, or a row of data");
    }
    long regular = best.regularRows();
    boolean isDoubted =
        regular > 0 && splits.stream().filter(each -> each.regularRows() == regular).count() > 1;
    return new CsvTable(best.delimiter, best.header == 0 ? 0 : line - 1, isDoubted);
  }

  private static GrainlineException ask(DataFile file, long line, String doubt) {
    return file.failure(
        line,
        doubt,
        "give --skip N, the number of lines above the header (%d for this one), or --no-header;\n"
                .formatted(line - 1)
            + "for a single column, also give a --delimiter that the file lacks");
  }

  private static boolean isValue(String cell) {
    return VALUE.matcher(cell.strip()).matches() && !YEAR.matcher(cell.strip()).matches();
  }

  /** Whether each line is a whole row between tabs, and some quote in it encloses no cell. */
  public static boolean hasQuotesAsText(DataFile file, Settings csv) {
    try (BufferedReader text = file.text(csv.get(CsvKeys.ENCODING), Hashes.start())) {
      int width = 1;
      boolean hasStray = false;
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        List<String> cells = List.of(line.split("\t", -1));
        if (width > 1 && cells.size() != width && !line.isEmpty()) {
          return false;
        }
        width = Math.max(width, cells.size());
        hasStray |= width > 1 && !cells.stream().allMatch(QUOTED.asMatchPredicate());
      }
      return hasStray;
    } catch (IOException e) {
      throw file.unreadable(e, csv.get(CsvKeys.ENCODING));
    }
  }

  /** The first rows that are not empty, as one delimiter splits them. */
  private static final class Split {
    final char delimiter;
    final List<CsvRecord> rows;

    /** The commonest number of cells in the rows that have several. */
    final int width;

    final int header;

    private Split(char delimiter, List<CsvRecord> rows) {
      this.delimiter = delimiter;
      this.rows = rows;
      Map<Integer, Long> counts =
          rows.stream()
              .map(CsvRecord::getFieldCount)
              .filter(cells -> cells > 1)
              .collect(groupingBy(cells -> cells, TreeMap::new, counting()));
      int commonest =
          counts.keySet().stream()
              .max(
                  Comparator.<Integer, Long>comparing(cells -> requireNonNull(counts.get(cells)))
                      .thenComparing(cells -> cells))
              .orElse(1);
      this.width = commonest;
      int[] filled =
          rows.stream()
              .filter(row -> row.getFieldCount() == commonest)
              .mapToInt(CsvLayout::filled)
              .sorted()
              .toArray();
      int first = 0;
      while (first < rows.size() - 1 && isTitle(first, filled[filled.length / 2])) {
        first++;
      }
      this.header = first;
    }

    static Split of(CsvText text, char delimiter) {
      List<CsvRecord> rows = new ArrayList<>();
      try {
        text
            .syntax
            .reader(delimiter, false)
            .allowExtraCharsAfterClosingQuote(true)
            .ofCsvRecord(text.sample())
            .stream()
            .filter(row -> CsvLayout.filled(row) > 0)
            .limit(ROWS_SAMPLED)
            .forEach(rows::add);
      } catch (CsvParseException malformed) {
        // With the right delimiter, reading the file reports the line.
      }
      return new Split(delimiter, rows);
    }

    /**
     * A title fills few of a row's cells, names groups of columns, or is a sentence with the
     * delimiter in it.
     */
    private boolean isTitle(int at, int usuallyFilled) {
      CsvRecord row = rows.get(at);
      long used = used(row);
      CsvRecord next = rows.get(at + 1);
      boolean groupsColumns =
          used < used(next)
              && used(next) >= width
              && hasNoValue(row)
              && hasNoValue(next)
              && !precedesYear(at)
              && namesValues(at + 1);
      int filled = CsvLayout.filled(row);
      boolean isNarrow = filled < usuallyFilled && (filled == 1 || row.getFieldCount() != width);
      return isNarrow
          || groupsColumns
          || (used * 2 < usuallyFilled && !namesValues(at))
          || (isProse(row)
              && rows.stream().skip(at).filter(Split::isProse).count() * 2 < rows.size() - at
              && rows.stream()
                  .skip(at + 1L)
                  .filter(each -> !isProse(each))
                  .findFirst()
                  .filter(Split::hasNoValue)
                  .isPresent());
    }

    private static long used(CsvRecord row) {
      return row.getFields().stream().filter(cell -> !cell.isBlank()).count();
    }

    /** Whether the next row has a year, which may be a value. */
    private boolean precedesYear(int at) {
      return rows.get(at + 1).getFields().stream().anyMatch(YEAR.asMatchPredicate());
    }

    private static boolean isProse(CsvRecord row) {
      int filled = CsvLayout.filled(row);
      return filled > 1
          && row.getFields().subList(1, filled).stream().allMatch(cell -> cell.startsWith(" "));
    }

    private static boolean hasNoValue(CsvRecord row) {
      return row.getFields().stream().noneMatch(CsvTable::isValue);
    }

    CsvRecord headerRow() {
      return rows.get(header);
    }

    long regularRows() {
      return width == 1
          ? 0
          : rows.stream().skip(header).filter(row -> row.getFieldCount() == width).count();
    }

    /** How many rows in a row, from the header on, have several cells. */
    long run() {
      return rows.stream().skip(header).takeWhile(row -> row.getFieldCount() > 1).count();
    }

    boolean namesValues() {
      return namesValues(header);
    }

    /** Whether a row has a name, or a year, right above other values. */
    private boolean namesValues(int at) {
      List<CsvRecord> below = rows.subList(at + 1, Math.min(rows.size(), at + 6));
      List<String> cells = rows.get(at).getFields();
      return !below.isEmpty()
          && !(below.size() > 1
              && hasNoValue(below.get(0))
              && rows.get(at).getField(cells.size() - 1).isBlank())
          && IntStream.range(0, cells.size())
              .anyMatch(
                  column -> {
                    boolean isWord = WORD.matcher(cells.get(column).strip()).matches();
                    boolean isYear = YEAR.matcher(cells.get(column).strip()).matches();
                    long values =
                        below.stream()
                            .filter(row -> column < row.getFieldCount())
                            .map(row -> row.getField(column).strip())
                            .filter(
                                cell ->
                                    isWord
                                        ? VALUE.matcher(cell).matches()
                                        : isYear && isValue(cell))
                            .count();
                    return values * 2 >= below.size();
                  });
    }

    /** Whether what stands above the header is plainly no part of the table. */
    boolean isSetApart() {
      CsvRecord above = rows.get(header - 1);
      boolean isHeading =
          above.getFieldCount() == 1
              && above.getField(0).strip().contains(" ")
              && run() > 2
              && run() == rows.size() - header
              && !isProse(headerRow());
      return isHeading
          || headerRow().getStartingLineNumber() > above.getStartingLineNumber() + 1
          || CsvLayout.filled(above) + 1 < above.getFieldCount();
    }
  }
}
