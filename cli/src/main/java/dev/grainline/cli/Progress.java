package dev.grainline.cli;

import dev.grainline.api.Problem;
import dev.grainline.api.ProgressListener;
import dev.grainline.internal.TextWidth;
import dev.grainline.model.Ref;
import dev.grainline.run.ModelResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Shows a run as it goes: a bar on a terminal, and plain lines elsewhere. */
final class Progress implements ProgressListener, AutoCloseable {
  private static final int BAR_WIDTH = 20;
  private static final Duration BETWEEN_REDRAWS = Duration.ofMillis(100);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

  private record Work(long done, long total) {}

  private final Console console;
  private final boolean hasBar;
  private final Map<String, Work> running = new LinkedHashMap<>();
  private Instant lastShown;
  private Set<Ref> selected = Set.of();

  Progress(Console console) {
    this.console = console;
    this.hasBar = console.host().terminalWidth().isPresent();
    this.lastShown = console.host().clock().instant();
  }

  /** What the command's selection stood for. */
  Set<Ref> selected() {
    return selected;
  }

  @Override
  public void selected(Set<Ref> selected) {
    this.selected = selected;
  }

  @Override
  public void warning(Problem problem) {
    console.say(problem.text() + "\n");
  }

  @Override
  public synchronized void started(String name, long partitions) {
    running.put(name, new Work(0, partitions));
    if (!hasBar && partitions > 1) {
      line("building", name, ScreenText.count(partitions, "partition"));
    }
    redraw();
  }

  @Override
  public synchronized void advanced(String name, long partitions) {
    Work before = running.getOrDefault(name, new Work(0, 0));
    long done = before.done() + partitions;
    Work work = new Work(done, Math.max(done, before.total()));
    running.put(name, work);
    Instant now = console.host().clock().instant();
    if (now.isBefore(lastShown.plus(hasBar ? BETWEEN_REDRAWS : BETWEEN_LINES))) {
      return;
    }
    lastShown = now;
    if (!hasBar && done < work.total()) {
      line("building", name, done + " of " + ScreenText.count(work.total(), "partition"));
    }
    redraw();
  }

  @Override
  public synchronized void finished(ModelResult result) {
    running.remove(result.name());
    redraw();
    switch (result.status()) {
      case UP_TO_DATE -> {}
      case SUCCESS -> line("built", result.name(), details(result));
      case FAILED -> line("FAILED", result.name(), details(result));
      case BLOCKED -> line("blocked", result.name(), details(result));
    }
  }

  @Override
  public void message(Level level, String text) {
    console.say(level == Level.WARNING && !text.contains("warning: ") ? "warning: " + text : text);
  }

  @Override
  public void close() {
    console.status("");
  }

  private static String details(ModelResult result) {
    List<String> parts = new ArrayList<>();
    if (!result.published().isEmpty()) {
      parts.add(
          result.status() == ModelResult.Status.SUCCESS
              ? ScreenText.count(result.partitions(), "partition") + " (" + result.published() + ")"
              : "published " + result.published());
    }
    if (result.rows() > 0 || !result.published().isEmpty()) {
      parts.add(ScreenText.count(result.rows(), "row"));
    }
    if (result.statements() > 0) {
      parts.add(ScreenText.seconds(result.seconds()));
    }
    return String.join(", ", parts);
  }

  private void line(String word, String name, String details) {
    console.say(TextWidth.padRight(word, 9) + name + (details.isEmpty() ? "" : ": " + details));
  }

  private void redraw() {
    long total = running.values().stream().mapToLong(Work::total).sum();
    if (total == 0) {
      console.status("");
      return;
    }
    long done = running.values().stream().mapToLong(Work::done).sum();
    int filled = (int) (BAR_WIDTH * done / total);
    String bar = "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled);
    console.status(
        "[" + bar + "] " + done + "/" + total + " " + String.join(", ", running.keySet()));
  }
}
