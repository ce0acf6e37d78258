package dev.grainline.ingest.internal.format;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Unpacks every member of a gzip file. Java's own stream ends in silence at a later member whose
 * start is cut or damaged; here only zeros may follow the last whole one.
 */
public final class Gunzip extends GZIPInputStream {
  private static final int BUFFER = 1 << 16;
  private static final int TRAILER = 8;

  private final Packed packed;
  private long filled;

  public static InputStream of(InputStream bytes) throws IOException {
    return new Gunzip(new Packed(bytes));
  }

  private Gunzip(Packed packed) throws IOException {
    super(packed, BUFFER);
    this.packed = packed;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    filled = packed.count;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int read = super.read(buffer, offset, length);
    if (read < 0) {
      packed.transferTo(OutputStream.nullOutputStream());
      if (packed.beforeZeros > filled - inf.getRemaining() + TRAILER) {
        throw new ZipException("its last gzip member is cut short or damaged");
      }
    }
    return read;
  }

  /** Counts the packed bytes, and always has the next member looked for. */
  private static final class Packed extends FilterInputStream {
    long count;
    long beforeZeros;

    Packed(InputStream bytes) {
      super(bytes);
    }

    @Override
    public int available() {
      return 1;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int read = in.read(buffer, offset, length);
      int last = read;
      while (last > 0 && buffer[offset + last - 1] == 0) {
        last--;
      }
      beforeZeros = last > 0 ? count + last : beforeZeros;
      count += Math.max(read, 0);
      return read;
    }
  }
}
