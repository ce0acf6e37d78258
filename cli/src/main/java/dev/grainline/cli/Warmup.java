package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.ProjectFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Uses a second core for what Java does only once: loading classes, and the engine's driver. */
final class Warmup {
  private static CompletableFuture<Void> loader = CompletableFuture.completedFuture(null);

  private Warmup() {}

  /** Loads an empty project, so that the real one loads quickly once its arguments are parsed. */
  static void begin() {
    loader = inBackground(() -> Grainline.builder(Path.of("")).files(new Empty()).open());
  }

  /** Loads a project and, if the command connects, meanwhile the driver of its target. */
  static Grainline open(Grainline.Builder project, boolean connects) {
    // Two threads that initialize the same classes in different orders can block each other.
    loader.join();
    if (!connects) {
      return project.open();
    }
    Grainline opened = project.preloadDriver().open();
    CompletableFuture<Void> unused = inBackground(Warmup::loadTextTools);
    return opened;
  }

  /** What a run first needs after the engine, which takes one core to start. */
  private static void loadTextTools() {
    try {
      MessageDigest.getInstance("SHA-256").digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
    String unused = SourceKeys.plainName("");
  }

  /** A failure is met again, and reported, by the command itself. */
  private static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(
            work,
            task -> {
              Thread thread = new Thread(task, "grainline-warmup");
              thread.setDaemon(true);
              thread.start();
            })
        .exceptionally(failure -> null);
  }

  private static final class Empty implements ProjectFiles {
    @Override
    public Optional<byte[]> read(String path) {
      return path.equals("grainline.yml")
          ? Optional.of(
              "name: empty\nstart: 2024-01-01\ntargets: {only: {type: duckdb}}\n"
                  .getBytes(StandardCharsets.UTF_8))
          : Optional.empty();
    }

    @Override
    public List<String> list(String folder) {
      return List.of();
    }
  }
}
