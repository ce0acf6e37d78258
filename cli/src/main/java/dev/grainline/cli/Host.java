package dev.grainline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  /** Java cannot tell whether standard error is a terminal, so the launcher does. */
  static Host ofProcess() {
    int columns = Integer.getInteger("grainline.columns", 0);
    return new Host(
        new InputStreamReader(System.in, UTF_8),
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        Path.of("").toAbsolutePath(),
        System.getenv(),
        Clock.systemUTC(),
        columns > 0 ? OptionalInt.of(columns) : OptionalInt.empty());
  }

  private static Writer writer(FileDescriptor stream) {
    return new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8));
  }
}
