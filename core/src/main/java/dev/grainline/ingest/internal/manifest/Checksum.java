package dev.grainline.ingest.internal.manifest;

import dev.grainline.ingest.internal.file.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Stands for the contents of a file that is read in bulk, whose SHA-256 would take longer than its
 * import: its length, and two checks by different polynomials.
 */
public final class Checksum {
  private static final String PREFIX = "crc-";
  private static final int BUFFER = 1 << 16;

  private final CRC32 first = new CRC32();
  private final CRC32C second = new CRC32C();
  private long length;

  /** Whether a manifest's hash is one of these. */
  public static boolean isOne(String hash) {
    return hash.startsWith(PREFIX);
  }

  public static String of(DataFile file) {
    Checksum sum = new Checksum();
    byte[] buffer = new byte[BUFFER];
    try (InputStream bytes = file.open()) {
      for (int read = bytes.read(buffer); read >= 0; read = bytes.read(buffer)) {
        sum.add(buffer, 0, read);
      }
      return sum.text();
    } catch (IOException e) {
      throw file.unreadable(e, StandardCharsets.UTF_8);
    }
  }

  public void add(byte[] bytes, int from, int count) {
    first.update(bytes, from, count);
    second.update(bytes, from, count);
    length += count;
  }

  public String text() {
    return PREFIX + length + "-" + Long.toHexString(first.getValue() << 32 | second.getValue());
  }
}
