package dev.grainline.run.internal.session;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The statements that a run sent for one model, kept for the user to read. */
public final class SqlLog implements AutoCloseable {
  private static final int LONGEST_STATEMENT = 200_000;

  private final Path file;
  private final boolean isFirst;
  private @Nullable Writer writer;
  private boolean isBroken;

  public SqlLog(Path file, boolean isFirst) {
    this.file = file;
    this.isFirst = isFirst;
  }

  /** A log that cannot be written, as on a full disk, never fails the work that it describes. */
  public void add(String statement) {
    try {
      if (writer == null && !isBroken) {
        Files.createDirectories(requireNonNull(file.getParent()));
        writer =
            Files.newBufferedWriter(
                file,
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                isFirst ? StandardOpenOption.TRUNCATE_EXISTING : StandardOpenOption.APPEND);
      }
      if (writer != null && !isBroken) {
        writer
            .append(statement, 0, Math.min(statement.length(), LONGEST_STATEMENT))
            .append("\n;\n\n")
            .flush();
      }
    } catch (IOException e) {
      isBroken = true;
    }
  }

  @Override
  public void close() {
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (IOException e) {
      isBroken = true;
    }
  }
}
