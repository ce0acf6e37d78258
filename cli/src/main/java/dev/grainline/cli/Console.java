package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.internal.TextWidth;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;

/** One command's dealings with its user: data out, messages, and Ctrl-C. */
final class Console {
  /** Standard output could not be written. */
  static final class OutputFailure extends GrainlineException {
    private static final long serialVersionUID = 1L;

    OutputFailure(IOException cause) {
      super(Outcome.FAILED, "cannot write the output: " + cause.getMessage(), cause);
    }

    /** Whether the reader had seen enough, as {@code head} does. */
    boolean isClosedPipe() {
      return getMessage().contains("pipe");
    }
  }

  private final Host host;
  private final Interruption interruption;
  private final PrintWriter err;
  private Optional<Path> logs = Optional.empty();
  private String status = "";

  Console(Host host, Interruption interruption) {
    this.host = host;
    this.interruption = interruption;
    this.err = new PrintWriter(host.err());
  }

  Host host() {
    return host;
  }

  Interruption interruption() {
    return interruption;
  }

  /** A path that the user gave. */
  Path resolve(Path path) {
    return host.directory().resolve(path).normalize();
  }

  /** A path as the user would give it. */
  String display(Path path) {
    boolean below = path.startsWith(host.directory()) && !path.equals(host.directory());
    return (below ? host.directory().relativize(path) : path).toString();
  }

  void logUnder(Path project) {
    logs = Optional.of(project.resolve(".grainline/logs"));
  }

  Optional<Path> logs() {
    return logs;
  }

  /** Data as it is, unless a terminal is to show it, which its control characters could drive. */
  String safe(String data) {
    return host.out() instanceof Host.Terminal ? ScreenText.escapeLines(data) : data;
  }

  /** Writes data. */
  void print(String text) {
    try {
      host.out().write(text);
    } catch (IOException e) {
      throw new OutputFailure(e);
    }
  }

  void println(String line) {
    print(line + "\n");
  }

  void flush() {
    try {
      host.out().flush();
    } catch (IOException e) {
      throw new OutputFailure(e);
    }
  }

  /** Writes a message, above the status line. It may quote data, so it is made safe to show. */
  synchronized void say(String message) {
    String kept = status;
    status("");
    err.print(ScreenText.escapeLines(message) + "\n");
    err.flush();
    status(kept);
  }

  /**
   * Asks a question whose answer is no unless it is yes; with nobody to answer, the command ends.
   */
  boolean confirm(String question) {
    err.print(question + " [y/N] ");
    err.flush();
    String answer;
    try {
      answer = new BufferedReader(host.in()).readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (answer == null) {
      throw GrainlineException.invalid(
          "\nthere was no answer, so nothing was changed; in a script, pass --yes");
    }
    return answer.strip().matches("(?i)y|yes");
  }

  /** Redraws the terminal's last line; empty text clears it. Elsewhere it does nothing. */
  synchronized void status(String line) {
    if (host.terminalWidth().isEmpty() || line.equals(status)) {
      return;
    }
    String shown = TextWidth.clip(ScreenText.escape(line), host.terminalWidth().getAsInt() - 1);
    err.print("\r" + TextWidth.padRight(shown, TextWidth.of(status)) + "\r");
    err.flush();
    status = shown;
  }
}
