package dev.grainline.ingest.internal.format;

import dev.grainline.config.Settings;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.model.CsvKeys;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.regex.Pattern;

/** The part of a delimited file that the parser reads, and a sample of its beginning. */
final class CsvText extends Reader {
  /** A last line that is added to every file: a quote that is never closed swallows it. */
  static final String END = "\uFFFF";

  private static final int SAMPLE = 1 << 18;
  private static final Pattern STATES_DELIMITER = Pattern.compile("sep=[^\"\r\n][\r\n]");

  final CsvSyntax syntax;
  private final DataFile file;
  private final MessageDigest digest = Hashes.start();
  private final Reader end = new StringReader("\n" + END);
  private BufferedReader text;
  private Optional<Escapes> escapes = Optional.empty();
  private String delimiters = "";
  private String sample = "";
  private long skipped;

  CsvText(DataFile file, Settings csv) throws IOException {
    this.file = file;
    this.syntax = CsvSyntax.of(csv);
    this.text = file.text(csv.get(CsvKeys.ENCODING), digest);
    try {
      start(csv);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw e;
    }
  }

  private void start(Settings csv) throws IOException {
    while (skipped < csv.get(CsvKeys.SKIP) && text.readLine() != null) {
      skipped++;
    }
    if (csv.get(CsvKeys.FOOTER) > 0) {
      text = new BufferedReader(new WithoutFooter(text, csv.get(CsvKeys.FOOTER)));
    }
    sample = peek();
    Optional<Character> stated = csv.find(CsvKeys.DELIMITER);
    if (STATES_DELIMITER.matcher(sample).lookingAt()) {
      stated = Optional.of(stated.orElse(sample.charAt("sep=".length())));
      text.readLine();
      skipped++;
      sample = peek();
    }
    Charset encoding = csv.get(CsvKeys.ENCODING);
    if (sample.startsWith("\u00ef\u00bb\u00bf")
        || sample.lines().limit(1).anyMatch(line -> line.contains("\0"))) {
      throw file.failure(
          1,
          "the file's encoding is not " + encoding,
          "state the right one, such as csv: {encoding: utf-8} or csv: {encoding: utf-16le}");
    }
    delimiters =
        syntax.free(
            file,
            stated.map(String::valueOf).orElse(file.extension().equals("tsv") ? "\t,;|" : ",;\t|"));
    escapes = syntax.escape().map(escape -> new Escapes(escape, syntax.quote(), delimiters));
    if (escapes.isPresent()) {
      text = new BufferedReader(escapes.get().hide(text));
      sample = peek();
    }
  }

  private String peek() throws IOException {
    boolean isSmall = file.size() < SAMPLE && !file.isPacked();
    char[] chars = new char[isSmall ? (int) file.size() + 1 : SAMPLE];
    text.mark(chars.length + 1);
    int length = 0;
    for (int read = 0; read >= 0 && length < chars.length; ) {
      read = text.read(chars, length, chars.length - length);
      length += Math.max(read, 0);
    }
    text.reset();
    String start = new String(chars, 0, length);
    int lastBreak = Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r'));
    return length == SAMPLE && lastBreak > 0 ? start.substring(0, lastBreak) : start;
  }

  /** The first lines, after the skipped ones. */
  String sample() {
    return sample;
  }

  long skipped() {
    return skipped;
  }

  /** The characters that may be the delimiter, the likeliest first. */
  String delimiters() {
    return delimiters;
  }

  Optional<Escapes> escapes() {
    return escapes;
  }

  String hash() {
    return Hashes.finish(digest);
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int read = text.read(buffer, offset, length);
    return read >= 0 ? read : end.read(buffer, offset, length);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
