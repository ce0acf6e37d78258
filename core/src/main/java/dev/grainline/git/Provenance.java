package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.internal.Internal;
import dev.grainline.project.PackageLock;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.ProjectKeys;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
  private final ProjectFiles files;
  private @Nullable CompletableFuture<Optional<Stamp>> stamp;

  public Provenance(Path project) {
    this(project, ProjectFiles.in(project));
  }

  /** Of the definitions that were loaded, which the folder may not have, or have any more. */
  @Internal
  public Provenance(Path project, ProjectFiles files) {
    this.project = project;
    this.files = files;
  }

  /** Begins to look, so that the answer is there by the time it is needed. */
  public synchronized void start() {
    if (stamp == null) {
      stamp =
          Checkout.of(project)
              .map(
                  checkout ->
                      CompletableFuture.supplyAsync(() -> look(checkout), Provenance::inBackground))
              .orElse(CompletableFuture.completedFuture(Optional.empty()));
    }
  }

  /** Nothing outside git, before the first commit, or if the repository cannot be read. */
  public Optional<Stamp> get() {
    start();
    return requireNonNull(stamp).join();
  }

  private Optional<Stamp> look(Checkout checkout) {
    try {
      KnownHead head =
          KnownHead.read(Project.workDirectory(project), checkout)
              .orElseGet(() -> readHead(checkout));
      boolean isDirty = !head.digest().equals(digest(files));
      return Optional.of(new Stamp(head.commit(), isDirty));
    } catch (RuntimeException unreadable) {
      // The state of the repository must not stop a publish.
      return Optional.empty();
    }
  }

  private KnownHead readHead(Checkout checkout) {
    try (Revision revision = Revision.open(project, "HEAD")) {
      KnownHead head = new KnownHead(revision.commit(), digest(revision.files()));
      head.write(Project.workDirectory(project), checkout);
      return head;
    }
  }

  /** Line ends are evened out, since git may change them on checkout. */
  private static String digest(ProjectFiles files) {
    Map<String, String> contents = new TreeMap<>();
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
    return Hashes.of(new Gson().toJson(contents));
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "grainline-git");
    thread.setDaemon(true);
    thread.start();
  }
}
