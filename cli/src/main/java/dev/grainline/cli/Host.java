package dev.grainline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.OptionalInt;

/**
 * All that a command sees of the world around it.
 *
 * @param in gives the answers to questions
 * @param out takes data
 * @param err takes progress and messages
 * @param directory what relative paths start from
 * @param terminalWidth the columns of the terminal that shows {@code err}, if one does
 */
public record Host(
    Reader in,
    Writer out,
    Writer err,
    Path directory,
    Map<String, String> environment,
    Clock clock,
    OptionalInt terminalWidth) {

  private static final int BYTES_A_WRITE = 65_536;

  /** Standard output, where that is a terminal. */
  static final class Terminal extends BufferedWriter {
    Terminal(Writer screen) {
      super(screen);
    }
  }

  /** Java cannot tell whether one stream is a terminal, so the launcher does. */
  static Host ofProcess() {
    int columns = Integer.getInteger("grainline.columns", 0);
    return new Host(
        new InputStreamReader(System.in, UTF_8),
        printsToTerminal() ? new Terminal(writer(FileDescriptor.out)) : writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        Path.of("").toAbsolutePath(),
        System.getenv(),
        Clock.systemUTC(),
        columns > 0 ? OptionalInt.of(columns) : OptionalInt.empty());
  }

  /** Where no launcher can tell, as on Windows. Java 22 to 24 have a console even for a pipe. */
  @SuppressWarnings("SystemConsoleNull") // those versions are not asked
  private static boolean printsToTerminal() {
    int java = Runtime.version().feature();
    return Boolean.getBoolean("grainline.terminal")
        || ((java < 22 || java > 24) && System.console() != null);
  }

  private static Writer writer(FileDescriptor stream) {
    return new BufferedWriter(
        new OutputStreamWriter(
            new BufferedOutputStream(new FileOutputStream(stream), BYTES_A_WRITE), UTF_8));
  }
}
