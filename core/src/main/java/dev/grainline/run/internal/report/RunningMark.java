package dev.grainline.run.internal.report;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Shows that a run is going in a project's folder: a shared lock on a file, which goes with the
 * process if that is killed. A process has one lock on a file, and loses it when it closes any
 * channel to that file, so its runs share a mark.
 */
final class RunningMark {
  private static final Map<Path, RunningMark> MARKS = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private int runs;

  private RunningMark(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Nothing where files cannot be locked: the run's own results then come last all the same. */
  static synchronized Optional<RunningMark> put(Path folder) {
    try {
      Path file = file(folder);
      RunningMark mark = MARKS.get(file);
      if (mark == null) {
        mark = new RunningMark(file, locked(file));
        MARKS.put(file, mark);
      }
      mark.runs++;
      return Optional.of(mark);
    } catch (IOException cannotLock) {
      return Optional.empty();
    }
  }

  /** Does the work, during which no run begins, unless one is known to be going. */
  static synchronized void ifAbsent(Path folder, Runnable work) {
    try {
      Path file = file(folder);
      if (!MARKS.containsKey(file)) {
        try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
          if (channel.tryLock() != null) {
            work.run();
          }
        }
      }
    } catch (IOException cannotLock) {
      work.run();
    }
  }

  void remove() {
    synchronized (RunningMark.class) {
      if (--runs == 0) {
        MARKS.remove(file);
        try {
          channel.close();
        } catch (IOException e) {
          // Nothing was written, and the lock goes even so.
        }
      }
    }
  }

  private static Path file(Path folder) throws IOException {
    return Files.createDirectories(folder.toFile().getCanonicalFile().toPath()).resolve("run.lock");
  }

  private static FileChannel locked(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
    try {
      channel.lock(0, Long.MAX_VALUE, true);
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }
}
