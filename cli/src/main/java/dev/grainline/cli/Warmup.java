package dev.grainline.cli;

import dev.grainline.engine.Adapter;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Loads on another thread what a command will need to connect, while it reads its project. */
final class Warmup {
  /** The commands that may read a project and open no target. */
  private static final Set<Class<?>> MAY_STAY_OFFLINE =
      Set.of(CompileCommand.class, LsCommand.class, DiffCommand.class, DocsCommand.class);

  private Warmup() {}

  static boolean connects(Class<?> command) {
    return ProjectCommand.class.isAssignableFrom(command) && !MAY_STAY_OFFLINE.contains(command);
  }

  /** Starts on what any engine needs. */
  static void begin() {
    CompletableFuture<Void> unused =
        inBackground(() -> Adapter.installed().forEach(Adapter::warmUp));
  }

  /** Loads a project, and meanwhile the driver of its target. */
  static Project load(Path directory, LoadOptions options) {
    List<CompletableFuture<Void>> loading = new ArrayList<>();
    try {
      return Project.load(
          directory, options, target -> loading.add(inBackground(target.adapter()::loadDriver)));
    } finally {
      // The process must not exit while a native library is half loaded.
      loading.forEach(CompletableFuture::join);
    }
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
}
