package dev.grainline.ingest.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.format.Gunzip;
import dev.grainline.ingest.internal.manifest.Hashes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;

/**
 * One of a source's files, as it was listed.
 *
 * @param name the path as the source spells it, with forward slashes
 * @param stamp what a write to the file would change; empty if the next might not
 */
public record DataFile(Contents contents, String name, long size, Instant modified, String stamp) {
  /** Where a file's bytes are. */
  interface Contents {
    Path path();

    default void expect() {}
  }

  private record Local(Path path) implements Contents {}

  /** How a file's rows are written. */
  public enum Format {
    DELIMITED,
    JSON,
    JSON_LINES,
    PARQUET,
    WORKBOOK
  }

  private static final Duration FINE_TICK = Duration.ofMillis(50);
  private static final Duration COARSE_TICK = Duration.ofSeconds(3);

  static DataFile of(Path path, String name) throws IOException {
    Instant now = Instant.now();
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    // A program can set the modification time back, but not the time of the last status change.
    boolean hasChangeTime = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    Instant modified = file.lastModifiedTime().toInstant();
    Instant changed =
        hasChangeTime ? ((FileTime) Files.getAttribute(path, "unix:ctime")).toInstant() : modified;
    // A second write within one tick of the file system's clock would leave the stamp as it is.
    boolean isSettled =
        changed
            .plus(changed.equals(changed.truncatedTo(ChronoUnit.SECONDS)) ? COARSE_TICK : FINE_TICK)
            .isBefore(now);
    String stamp =
        file.size()
            + " "
            + modified.toEpochMilli()
            + " "
            + changed
            + " "
            + Objects.hashCode(file.fileKey());
    return new DataFile(new Local(path), name, file.size(), modified, isSettled ? stamp : "");
  }

  /**
   * Where it is on this machine. A store's file is fetched, as the version that was listed, and its
   * copy stays at least until the path of another is asked for.
   */
  public Path path() {
    return contents.path();
  }

  /** Whether it is read in place, where another program may write to it meanwhile. */
  public boolean isLocal() {
    return contents instanceof Local;
  }

  /** Notes that it will be read, so that a store's file is fetched while earlier ones are. */
  public void expect() {
    contents.expect();
  }

  /** The last part of the name, without {@code .gz}, in lower case. */
  public String extension() {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    int dot = plain.lastIndexOf('.');
    return dot > plain.lastIndexOf('/') ? plain.substring(dot + 1) : "";
  }

  public Format format() {
    return switch (extension()) {
      case "json" -> Format.JSON;
      case "jsonl", "ndjson" -> Format.JSON_LINES;
      case "parquet" -> Format.PARQUET;
      case "xlsx", "xlsm" -> Format.WORKBOOK;
      case "xls", "xlsb", "ods", "zip", "bz2", "xz", "zst", "avro", "orc" ->
          throw failure(
              0,
              "." + extension() + " files cannot be read",
              "save it as CSV, JSON, Parquet or .xlsx");
      default -> Format.DELIMITED;
    };
  }

  public boolean isPacked() {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz") && size > 0;
  }

  /** The contents, unpacked. */
  public InputStream open() throws IOException {
    InputStream bytes = Files.newInputStream(path());
    try {
      return isPacked() ? Gunzip.of(bytes) : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /** The text after any byte-order mark. Reading bytes that are not of the encoding fails. */
  public BufferedReader text(Charset encoding, MessageDigest digest) throws IOException {
    BufferedReader text =
        new BufferedReader(
            new InputStreamReader(new DigestInputStream(open(), digest), encoding.newDecoder()));
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  /** A digest of the unpacked contents. */
  public String hash() {
    MessageDigest digest = Hashes.start();
    try (InputStream bytes = new DigestInputStream(open(), digest)) {
      bytes.transferTo(OutputStream.nullOutputStream());
      return Hashes.finish(digest);
    } catch (IOException e) {
      throw unreadable(e, UTF_8);
    }
  }

  /** A failed import; {@code line} is 0 when the whole file is meant. */
  public GrainlineException failure(long line, String message, String fix) {
    return GrainlineException.failed(
        name
            + (line == 0 ? "" : ":" + line)
            + ": "
            + message
            + "\n"
            + fix.indent(2).stripTrailing());
  }

  public GrainlineException unreadable(IOException cause, Charset encoding) {
    if (cause instanceof CharacterCodingException) {
      return failure(
          firstLineNotIn(encoding),
          "the file's encoding is not " + encoding,
          "save it as UTF-8, or state its encoding, such as csv: {encoding: windows-1252} or csv:"
              + " {encoding: utf-16}");
    }
    return failure(
        0,
        "the file cannot be read ("
            + cause.getClass().getSimpleName()
            + ": "
            + cause.getMessage()
            + ")",
        "check that it is whole, and that you may read it");
  }

  private long firstLineNotIn(Charset encoding) {
    try (BufferedReader text = new BufferedReader(new InputStreamReader(open(), encoding))) {
      long line = 1;
      for (int c = text.read(); c >= 0 && c != '\uFFFD'; c = text.read()) {
        line += c == '\n' ? 1 : 0;
      }
      return line;
    } catch (IOException e) {
      return 0;
    }
  }
}
