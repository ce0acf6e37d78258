package dev.grainline.duckdb;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the engines of this process from opening one file against each other. DuckDB's own lock is
 * held by the process, so it stops only other processes, and the system ends it as soon as any of
 * the engines closes the file. It is then taken again for the readers that remain.
 */
final class FileClaim {
  private static final Map<Path, Holders> HELD = new HashMap<>();

  private final Holders holders;
  private final Runnable whenLost;

  private FileClaim(Holders holders, Runnable whenLost) {
    this.holders = holders;
    this.whenLost = whenLost;
  }

  /**
   * Claims the file, unless it is being written, or is being read and is wanted for writing.
   *
   * @param file its path with links resolved
   * @param whenLost is run if another process may have begun to write under this reader
   */
  static synchronized Optional<FileClaim> take(Path file, boolean isWriting, Runnable whenLost) {
    Holders holders = HELD.computeIfAbsent(file, path -> new Holders(path, isWriting));
    if (!holders.claims.isEmpty() && (isWriting || holders.isWriting)) {
      return Optional.empty();
    }
    FileClaim claim = new FileClaim(holders, whenLost);
    holders.claims.add(claim);
    return Optional.of(claim);
  }

  /** Ends the claim, after its engine has closed the file. */
  void release() {
    synchronized (FileClaim.class) {
      holders.claims.remove(this);
      if (holders.claims.isEmpty()) {
        HELD.remove(holders.file);
        holders.unlock();
      } else if (!holders.lockAgain()) {
        holders.claims.forEach(other -> other.whenLost.run());
      }
    }
  }

  private static final class Holders {
    private final Path file;
    private final boolean isWriting;
    private final List<FileClaim> claims = new ArrayList<>();
    private @Nullable FileLock lock;
    private @Nullable FileChannel channel;

    Holders(Path file, boolean isWriting) {
      this.file = file;
      this.isWriting = isWriting;
    }

    /** One byte keeps a writer out. Java believes that it has the last one, so two take turns. */
    boolean lockAgain() {
      try {
        if (channel == null) {
          channel = FileChannel.open(file);
        }
        FileLock last = lock;
        lock = channel.tryLock(last == null ? 0 : 1 - last.position(), 1, true);
        if (last != null) {
          last.release();
        }
        return lock != null;
      } catch (IOException e) {
        return false;
      }
    }

    void unlock() {
      try {
        if (channel != null) {
          channel.close();
        }
      } catch (IOException nothingWasWritten) {
        // The descriptor is gone all the same.
      }
    }
  }
}
