package dev.grainline.ingest.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.spi.FileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Local copies of a store's files, in a private folder that goes when this closes. While one file
 * is read, the expected ones that follow it by name are fetched side by side. The copies take at
 * most {@code mostBytes}, or the size of the one in use if that is more. One thread uses it.
 */
public final class Downloads implements AutoCloseable {
  private static final int THREADS = 8;
  private static final int MOST_AHEAD = 4 * THREADS;
  private static final long MOST_SECONDS_TO_STOP = 5;

  private record Copy(FileStore.Entry entry, Future<Path> path) {}

  private final Connection connection;
  private final FileStore.Client client;
  private final long mostBytes;
  private final NavigableMap<String, FileStore.Entry> expected = new TreeMap<>();
  private final NavigableMap<String, Copy> copies = new TreeMap<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Downloads::daemon);
  private @Nullable Path folder;
  private long bytes;
  private long started;

  /** Takes over the client. */
  public Downloads(Connection connection, FileStore.Client client, long mostBytes) {
    this.connection = connection;
    this.client = client;
    this.mostBytes = mostBytes;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "grainline-download");
    thread.setDaemon(true);
    return thread;
  }

  /** Notes that the file will be read. */
  public void expect(FileStore.Entry entry) {
    expected.put(entry.address(), entry);
  }

  /** The file's copy, which stays at least until another is asked for. */
  public Path path(FileStore.Entry entry) {
    try {
      Map<String, FileStore.Entry> wanted = wanted(entry);
      for (FileStore.Entry each : wanted.values()) {
        if (!copies.containsKey(each.address())) {
          makeRoom(each.size(), wanted.keySet());
          start(each);
        }
      }
      return await(requireNonNull(copies.get(entry.address())));
    } catch (IOException e) {
      throw connection.failure(entry.address() + " cannot be fetched", e);
    }
  }

  /** The file, and then those to fetch ahead. */
  private Map<String, FileStore.Entry> wanted(FileStore.Entry first) {
    Map<String, FileStore.Entry> wanted = new LinkedHashMap<>(Map.of(first.address(), first));
    long size = first.size();
    for (FileStore.Entry next : expected.tailMap(first.address(), false).values()) {
      size += next.size();
      if (wanted.size() > MOST_AHEAD || size > mostBytes) {
        break;
      }
      wanted.put(next.address(), next);
    }
    return wanted;
  }

  /** The last by name go first, since an import starts again from the first for its second pass. */
  private void makeRoom(long needed, Set<String> kept) throws IOException {
    Iterator<Copy> held = copies.descendingMap().values().iterator();
    while (bytes + needed > mostBytes && held.hasNext()) {
      Copy copy = held.next();
      if (!kept.contains(copy.entry().address())) {
        Files.deleteIfExists(await(copy));
        bytes -= copy.entry().size();
        held.remove();
      }
    }
  }

  private void start(FileStore.Entry entry) throws IOException {
    folder = folder == null ? Files.createTempDirectory("grainline-files") : folder;
    Path path = folder.resolve(Long.toString(started++));
    Future<Path> fetched =
        threads.submit(
            () -> {
              client.fetch(entry, path);
              return path;
            });
    copies.put(entry.address(), new Copy(entry, fetched));
    bytes += entry.size();
  }

  private Path await(Copy copy) {
    String what = copy.entry().address() + " cannot be fetched";
    try {
      return copy.path().get();
    } catch (ExecutionException e) {
      throw connection.failure(
          what, e.getCause() instanceof IOException io ? io : new IOException(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw GrainlineException.failed(what + ": the run was interrupted");
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try (client) {
      threads.awaitTermination(MOST_SECONDS_TO_STOP, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (folder != null) {
      try {
        for (long number = 0; number < started; number++) {
          Files.deleteIfExists(folder.resolve(Long.toString(number)));
        }
        Files.deleteIfExists(folder);
      } catch (IOException stillInUse) {
        // It is among the system's temporary files, and no reason to fail an import.
      }
    }
  }
}
