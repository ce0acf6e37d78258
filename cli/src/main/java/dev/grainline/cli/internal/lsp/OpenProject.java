package dev.grainline.cli.internal.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.grainline.api.Compilation;
import dev.grainline.api.Problem;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A project that an editor has open, and its problems. An edit has its own model checked at once,
 * then the nearest readers; and once the typing pauses, the whole project, as {@code compile} does.
 */
final class OpenProject {
  private static final int NEAREST_READERS = 30;
  private static final long READERS_MILLIS = 60;
  private static final long PAUSE_MILLIS = 400;

  private final Path directory;
  private final Function<ProjectFiles, Compilation> compiler;
  private final CheckThreads threads;
  private final BiConsumer<String, List<Problem>> publisher;
  private final Consumer<Throwable> failures;
  private final Object checkingAll = new Object();
  private final CountDownLatch firstCheck = new CountDownLatch(1);
  private final Map<String, Document> open = new HashMap<>();
  private final Map<String, List<Problem>> problems = new HashMap<>();
  private final Map<String, List<Problem>> published = new HashMap<>();

  /** The files whose text {@link #snapshot} has yet to take in. */
  private final Set<String> unread = new HashSet<>();

  /** The files that are owed an answer, even if it is the same as the last. */
  private final Set<String> unanswered = new HashSet<>();

  /** The sources and models whose readers have not been checked since they were edited. */
  private final Set<Ref> changed = new HashSet<>();

  private @Nullable Snapshot snapshot;
  private @Nullable Future<?> nextReaders;
  private @Nullable Future<?> nextCheck;

  OpenProject(
      Path directory,
      Function<ProjectFiles, Compilation> compiler,
      CheckThreads threads,
      BiConsumer<String, List<Problem>> publisher,
      Consumer<Throwable> failures) {
    this.directory = directory;
    this.compiler = compiler;
    this.threads = threads;
    this.publisher = publisher;
    this.failures = failures;
  }

  Path directory() {
    return directory;
  }

  synchronized void edit(Document document) {
    open.put(document.path(), document);
    unread.add(document.path());
    unanswered.add(document.path());
    threads.edits().execute(guarded(this::catchUp));
    checkAllSoon();
  }

  synchronized void close(String path) {
    open.remove(path);
    checkAllSoon();
  }

  synchronized Document document(String path) {
    return new EditedFiles(ProjectFiles.in(directory), open).document(path);
  }

  synchronized void checkAllSoon() {
    if (nextCheck != null) {
      nextCheck.cancel(false);
    }
    nextCheck =
        threads
            .whole()
            .schedule(
                guarded(this::checkAll),
                snapshot == null ? 0 : PAUSE_MILLIS,
                TimeUnit.MILLISECONDS);
  }

  /**
   * The project with the latest edits; nothing while {@code grainline.yml} has never been readable.
   */
  Optional<Snapshot> current() {
    try {
      firstCheck.await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
    synchronized (this) {
      catchUp();
      return Optional.ofNullable(snapshot);
    }
  }

  /** The project with the latest edits in every model that they reach. */
  Optional<Snapshot> settled() {
    checkAll();
    return current();
  }

  Compilation compile(ProjectFiles files) {
    return compiler.apply(files);
  }

  synchronized List<Problem> problems() {
    return problems.values().stream().flatMap(List::stream).toList();
  }

  private Runnable guarded(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException failure) {
        failures.accept(failure);
      }
    };
  }

  private void checkAll() {
    synchronized (checkingAll) {
      try {
        EditedFiles files;
        synchronized (this) {
          files = new EditedFiles(ProjectFiles.in(directory), open);
        }
        adopt(compiler.apply(files), files);
      } finally {
        firstCheck.countDown();
      }
    }
  }

  private synchronized void adopt(Compilation checked, EditedFiles files) {
    Snapshot old = snapshot;
    Project project = checked.project().orElse(null);
    if (project != null) {
      EditedFiles asRead = new EditedFiles(project.files(), open);
      snapshot =
          old == null
              ? new Snapshot(asRead, project, Map.of())
              : old.then(asRead, project, project.graph().order());
    }
    problems.clear();
    problems.putAll(checked.problems().stream().collect(Collectors.groupingBy(Problem::file)));
    unread.clear();
    open.forEach(
        (path, document) -> {
          if (!document.equals(files.edited().get(path))) {
            unread.add(path);
          }
        });
    Set<String> overtaken = Set.copyOf(unread);
    catchUp();
    Set<String> paths = new TreeSet<>(problems.keySet());
    paths.addAll(published.keySet());
    paths.addAll(unanswered);
    paths.removeAll(overtaken);
    paths.forEach(this::publish);
  }

  /** Checks the models of the edited files. */
  private synchronized void catchUp() {
    Snapshot old = snapshot;
    if (old == null || unread.isEmpty()) {
      return;
    }
    EditedFiles now = new EditedFiles(old.files().saved(), open);
    Set<Ref> refs = new HashSet<>();
    Set<String> paths = new HashSet<>();
    for (String path : unread) {
      Set<Ref> concerned = old.concerned(now.document(path));
      if (refs.addAll(concerned) || !concerned.isEmpty()) {
        paths.add(path);
      }
    }
    unread.clear();
    take(old.reread(now, refs), paths);
    changed.addAll(refs);
    if (nextReaders != null) {
      nextReaders.cancel(false);
    }
    nextReaders =
        threads
            .readers()
            .schedule(guarded(this::checkReaders), READERS_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** It holds no lock while it works, and drops its result if an edit has come meanwhile. */
  @SuppressWarnings("ReferenceEquality") // Each change makes a new snapshot.
  private void checkReaders() {
    Snapshot old;
    Set<Ref> edited;
    synchronized (this) {
      old = requireNonNull(snapshot);
      edited = Set.copyOf(changed);
    }
    Set<Ref> readers =
        old.project().graph().descendants(edited).stream().limit(NEAREST_READERS).collect(toSet());
    Optional<Snapshot.Reread> reread =
        readers.isEmpty() ? Optional.empty() : Optional.of(old.reread(old.files(), readers));
    synchronized (this) {
      if (snapshot == old && unread.isEmpty()) {
        changed.clear();
        reread.ifPresent(found -> take(found, Set.of()));
      }
    }
  }

  private void take(Snapshot.Reread reread, Set<String> edited) {
    snapshot = reread.snapshot();
    for (String path : Flow.union(reread.paths(), edited)) {
      problems.put(
          path, reread.problems().stream().filter(problem -> problem.file().equals(path)).toList());
      publish(path);
    }
  }

  private void publish(String path) {
    List<Problem> now = problems.getOrDefault(path, List.of());
    if (unanswered.remove(path) || !now.equals(published.getOrDefault(path, List.of()))) {
      published.put(path, now);
      publisher.accept(path, now);
    }
  }
}
