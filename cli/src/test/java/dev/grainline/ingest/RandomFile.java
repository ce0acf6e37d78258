package dev.grainline.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file of plain rows with at most one oddity, and its source. Each character is a byte. */
record RandomFile(String name, String yaml, String text) {
  private static final int ROWS = 700;
  private static final String E_ACUTE = "\u00c3\u00a9";

  /** A type, how to make a plain value of it, and spellings that readers might disagree on. */
  private record Kind(String type, Function<Random, String> plain, String odd) {}

  private static final String ODD_NUMBERS =
      "1.5~1.0~1.000~1.250~1e3~1E+2~007~+5~ 5~5 ~-0~-0.0~0x1F~1_000~.5~5.~-~1.239~1.2300~NaN~inf~1e400"
          + "~1e-400~1.23457E+15~2147483648~9223372036854775807~9223372036854775808~9007199254740993"
          + "~-9223372036854775809~1.2345678901234567e16~123456789012.345678~99999999.99~100000000~true";
  private static final String ODD_TIMES =
      "2024-02-30~2024-01-01 24:00:00~2024-01-01 23:59:60~2024-01-01T10:00:00.1234567~2024-01-01 10:00"
          + "~2024-01-01T10:00:00Z~2024-01-01 10:00:00+02~2024-01-01 10:00:00-03:30~2024-1-2~0000-01-01"
          + "~1600-01-01 00:00:00+14:59~9999-12-31 23:59:59-14:00~2024-03-10 02:30:00~2024-11-03 01:30:00"
          + "~infinity~epoch~2024-01-01 00:00:00~2024-01-01~2024-00-10~2024-01-01 10:00:00 UTC~20240101";
  private static final String ODD_TEXTS =
      " ~ x ~NA~ NA~c0~C0~c1~a\"b~\"~a\\~\\u0000~\\ud83d~\\ud83d\\ude00~\\q~\u00ff~\u00ed\u00a0\u0080~\u00c0\u0080"
          + "~a\nb~a\r\nb~a\rb~a\tb~\u001a~\0~#x~\u00c2\u00a0~\u00e2\u0080\u0083~\u00ef\u00bf\u00bf~12.50~1e3~-0~0.00001~12.5~3.0"
          + "~0.1234567890123456789~100000000000000000000~[1.50]~{\"a\":1,\"a\":2}~[\"\\u2028\\/\\u007f\"]"
          + "~[\"\u00e2\u0080\u00a8\"]~{\"a\": [1, 0.25, null, \"\\u00e9\\n\\/\\u007f<\"]}~[\"\\u001f\"]~true~{}";

  private static final List<Kind> FLAT =
      List.of(
          new Kind("bigint", r -> Long.toString(r.nextLong() >> (4 + r.nextInt(60))), ODD_NUMBERS),
          new Kind("int", r -> Integer.toString(r.nextInt()), ODD_NUMBERS),
          new Kind(
              "decimal(10,2)", r -> r.nextInt(-99, 9_999_999) + "." + r.nextInt(100), ODD_NUMBERS),
          new Kind(
              "decimal(38,6)", r -> r.nextInt(999_999_999) + "." + r.nextInt(999_999), ODD_NUMBERS),
          new Kind(
              "double",
              r -> Double.toString(r.nextGaussian() * Math.pow(10, r.nextInt(-9, 5))),
              ODD_NUMBERS),
          new Kind(
              "boolean",
              r -> Boolean.toString(r.nextBoolean()),
              "T~Yes~n~on~off~1~0~2~ true~tr~FALSE~1.0"),
          new Kind("date", RandomFile::day, ODD_TIMES),
          new Kind("timestamp", RandomFile::time, ODD_TIMES),
          new Kind("timestamptz", r -> time(r) + pick(r, "Z", "+05:30", "-08"), ODD_TIMES),
          new Kind(
              "varchar",
              r -> pick(r, "x", "a, b", "Zo" + E_ACUTE, "007") + r.nextInt(9),
              ODD_TEXTS),
          new Kind("varchar", r -> r.nextInt(999) + "." + r.nextInt(1, 10), ODD_TEXTS));

  private static final List<Kind> NESTED =
      List.of(
          new Kind(
              "json", r -> "{\"k\": [" + r.nextInt() + ", 0.5, \"x\"], \"n\": null}", ODD_TEXTS),
          new Kind(
              "array(int)",
              r -> "[1, null, " + r.nextInt() + "]",
              "[]~[1.5]~[\"7\"]~[[1]]~7~{}~[1,]~[true]"),
          new Kind(
              "row(a date, b varchar)",
              r -> "{\"b\": \"x\", \"a\": \"" + day(r) + "\"}",
              "{}~{\"A\": \"2024-01-01\"}~{\"z\": 1}~{\"b\": 1.50}~{\"b\": \"x\", \"b\": \"y\"}~[]~{\"a\": \"2024-02-30\"}"));

  /** Each type, with each of its odd spellings. */
  static List<Map.Entry<String, String>> oddities() {
    return Stream.concat(FLAT.stream(), NESTED.stream())
        .flatMap(
            kind -> Stream.of(kind.odd().split("~", -1)).map(odd -> Map.entry(kind.type(), odd)))
        .distinct()
        .toList();
  }

  static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String day(Random random) {
    return "202%d-%02d-%02d"
        .formatted(random.nextInt(3, 5), random.nextBoolean() ? 3 : 11, random.nextInt(1, 12));
  }

  private static String time(Random random) {
    return day(random)
        + pick(random, " ", "T")
        + "0%d:%d:07".formatted(random.nextInt(4), random.nextInt(10, 60))
        + pick(random, "", ".5", ".123456");
  }

  /** The file of a seed; each edition differs from the others in one row. */
  static RandomFile of(long seed, boolean isJson, int edition) {
    Random random = new Random(seed);
    List<Kind> all = new ArrayList<>(FLAT);
    all.addAll(isJson ? NESTED : List.of());
    List<Kind> kinds = random.ints(random.nextInt(1, 5), 0, all.size()).mapToObj(all::get).toList();
    int time =
        IntStream.range(0, kinds.size())
            .filter(at -> kinds.get(at).odd().equals(ODD_TIMES) && random.nextBoolean())
            .findFirst()
            .orElse(-1);
    String delimiter = pick(random, ",", ",", ";", "\t", "|");
    boolean hasComma = !isJson && delimiter.equals(";") && random.nextBoolean();
    List<List<String>> rows = new ArrayList<>();
    for (int row = 0; row < ROWS * 4 / kinds.size(); row++) {
      List<String> cells = new ArrayList<>();
      for (Kind kind : kinds) {
        boolean isEmpty = cells.size() > 0 && cells.size() != time && random.nextInt(20) == 0;
        String cell = isEmpty ? "" : kind.plain().apply(random);
        cells.add(hasComma && kind.odd().equals(ODD_NUMBERS) ? cell.replace('.', ',') : cell);
      }
      rows.add(cells);
    }
    rows.remove(edition);
    int oddity = random.nextInt(10);
    int at = random.nextInt(kinds.size());
    if (oddity < 6) {
      rows.get(random.nextBoolean() ? 400 : rows.size() - 1)
          .set(at, pick(random, (kinds.get(at).odd() + "~").split("~", -1)));
    }
    List<String> lines = new ArrayList<>();
    boolean quotesAll = random.nextInt(4) == 0;
    rows.forEach(
        row -> lines.add(isJson ? object(row, quotesAll) : row(row, delimiter, quotesAll)));
    String header =
        IntStream.range(0, kinds.size()).mapToObj(i -> "c" + i).collect(joining(delimiter));
    if (oddity == 6 || oddity == 7) {
      String line = lines.get(1);
      lines.add(
          random.nextBoolean() ? 400 : lines.size(),
          isJson
              ? pick(
                  random,
                  "",
                  " ",
                  "{}",
                  "[]",
                  "7",
                  line + line,
                  line + ",",
                  "{\"C0\": null}",
                  "{\"new\": 1}",
                  "{\"c0\": null, \"c0\": null}",
                  "{\"\\u00630\": null}",
                  "{\"c0\": null,}",
                  "{\"z\": 1, \"Z\": 2}",
                  "\r" + line)
              : pick(
                  random,
                  "",
                  " ",
                  header,
                  header.toUpperCase(java.util.Locale.ROOT),
                  "\u00ef\u00bb\u00bf" + header,
                  delimiter.repeat(kinds.size() - 1),
                  line + delimiter,
                  line + "\r",
                  "\"" + line,
                  " " + line,
                  "1",
                  "\"\""));
    }
    String end = pick(random, "\n", "\n", "\r\n");
    boolean hasHeader = !isJson && random.nextInt(6) > 0;
    boolean isArray = isJson && random.nextInt(4) == 0;
    String text =
        pick(random, "", "", "", isJson && oddity < 9 ? "" : "\u00ef\u00bb\u00bf")
            + (hasHeader
                ? pick(random, "", "", "A title" + end, "A title" + end + end) + header + end
                : "")
            + (isArray ? "[" + String.join("," + end, lines) + "]" : String.join(end, lines))
            + pick(random, end, end, "", end + end);
    String csv =
        "csv: {header: %s%s%s%s}\n"
            .formatted(
                hasHeader,
                hasComma ? ", decimal: ','" : "",
                pick(random, "", ", null_values: [NA, '-']"),
                delimiter.equals("\t") ? pick(random, "", ", quote: none") : "");
    String yaml =
        (isJson ? "" : csv)
            + (time < 0 ? "" : "time: c" + time + "\n")
            + pick(random, "", "on_bad_row: quarantine\n")
            + IntStream.range(0, kinds.size())
                .mapToObj(i -> "c" + i + ": '" + kinds.get(i).type() + "'")
                .collect(joining(", ", "columns: {", "}\n"));
    String name =
        pick(random, "", "", "k=v/") + (isJson ? pick(random, "a.json", "a.jsonl") : "a.csv");
    return new RandomFile(name, yaml, text);
  }

  byte[] bytes() {
    return text.getBytes(ISO_8859_1);
  }

  private static String row(List<String> cells, String delimiter, boolean quotesAll) {
    return cells.stream()
        .map(
            cell ->
                quotesAll || cell.contains(delimiter) || cell.contains("\n")
                    ? '"' + cell.replace("\"", "\"\"") + '"'
                    : cell)
        .collect(joining(delimiter));
  }

  private static String object(List<String> cells, boolean quotesNumbers) {
    List<String> members = new ArrayList<>();
    for (String cell : cells) {
      boolean isBare =
          cell.matches("(?s)[\\[{].*|true|false")
              || (!quotesNumbers
                  && cell.matches("[-+]?[\\d.]+([eE][-+]?\\d+)?")
                  && !cell.matches("007\\d"));
      members.add(
          "\"c"
              + members.size()
              + "\": "
              + (cell.isEmpty() ? "null" : isBare ? cell : '"' + cell + '"'));
    }
    return "{" + String.join(", ", members) + "}";
  }
}
