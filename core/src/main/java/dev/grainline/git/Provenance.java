package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.grainline.project.PackageLock;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.ProjectKeys;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which commit a run builds. It is found once, on a thread of its own, and only if it is asked for.
 */
public final class Provenance {
  /**
   * Where a project's files came from.
   *
   * @param isDirty whether its YAML or SQL differs from the commit's
   */
  public record Stamp(String commit, boolean isDirty) {}

  private final Path project;
  private @Nullable CompletableFuture<Optional<Stamp>> stamp;

  public Provenance(Path project) {
    this.project = project;
  }

  /** Begins to look, so that the answer is there by the time it is needed. */
  public synchronized void start() {
    if (stamp == null) {
      stamp =
          Checkout.of(project).isEmpty()
              ? CompletableFuture.completedFuture(Optional.empty())
              : CompletableFuture.supplyAsync(this::look, Provenance::inBackground);
    }
  }

  /** Nothing outside git, before the first commit, or if the repository cannot be read. */
  public Optional<Stamp> get() {
    start();
    return requireNonNull(stamp).join();
  }

  private Optional<Stamp> look() {
    try (Revision head = Revision.open(project, "HEAD")) {
      boolean isDirty = !contents(head.files()).equals(contents(ProjectFiles.in(project)));
      return Optional.of(new Stamp(head.commit(), isDirty));
    } catch (RuntimeException unreadable) {
      // The state of the repository must not stop a publish.
      return Optional.empty();
    }
  }

  /** Line ends are evened out, since git may change them on checkout. */
  private static Map<String, String> contents(ProjectFiles files) {
    Map<String, String> contents = new HashMap<>();
    Stream.concat(
            Stream.of(ProjectKeys.FILE, "grainline.yaml", PackageLock.FILE),
            Stream.of("sources", "models", "macros", "tests")
                .flatMap(folder -> files.list(folder).stream())
                .filter(path -> Stream.of(".yml", ".yaml", ".sql").anyMatch(path::endsWith)))
        .forEach(
            path ->
                files
                    .read(path)
                    .ifPresent(
                        bytes ->
                            contents.put(path, new String(bytes, UTF_8).replace("\r\n", "\n"))));
    return contents;
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "grainline-git");
    thread.setDaemon(true);
    thread.start();
  }
}
