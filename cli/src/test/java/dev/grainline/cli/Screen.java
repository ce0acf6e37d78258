package dev.grainline.cli;

import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.OptionalInt;

/** A console whose output a test can read. */
final class Screen {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final Console console;

  Screen() {
    this(Path.of("").toAbsolutePath(), Map.of(), OptionalInt.empty());
  }

  Screen(Path directory, Map<String, String> environment, OptionalInt terminalWidth) {
    Host host =
        new Host(
            Reader.nullReader(),
            out,
            err,
            directory,
            environment,
            Clock.systemUTC(),
            terminalWidth);
    console = new Console(host, new Interruption());
  }

  Console console() {
    return console;
  }

  String out() {
    return out.toString();
  }

  String err() {
    return err.toString();
  }
}
